// What holds on any CUDA device. It runs on a GPU where there is one, and on the mock runtime.
#include <ec/cuda.hpp>
#include <ec/introspect.hpp>
#include <ec/resources.hpp>

#include "tests/cuda/bundles.hpp"
#include "tests/support/check.hpp"

using floats = std::vector<float>;

TEST_CASE("spans move, and a kernel runs over all of them") {
  for (const std::size_t n : {0UL, 1UL, 257UL, 100'000UL}) {
    const floats x(n, 2);
    floats y(n, 1);
    CHECK(on_cuda::saxpy(3, x, y) >= 0);
    CHECK(y == floats(n, 7));
  }
}

TEST_CASE("G(F(A, B), C) makes three uploads and one download") {
  const ec::buffer<float> a{1, 2};
  const ec::buffer<float> b{10, 20};
  const ec::buffer<float> c{100, 200};
  const auto before = ec::transfers();
  ec::bundle_of<on_cuda::add>().prepare(a, b).wait();
  CHECK(on_cuda::add(on_cuda::add(a, b), c).read()[1] == 222);
  CHECK((ec::transfers() - before == ec::transfer_count{3, 1, 24, 8}));
}

TEST_CASE("demands that no device meets fall back") {
  cudaStream_t stream = nullptr;
  CHECK(on_cuda::select(1UL << 50, 0, stream) == -1);
  CHECK(on_cuda::select(0, 9990, stream) == -1);
  CHECK(ec::bundle_of<on_cuda::select>().explain(0, 9990, stream).str() ==
        test::has("9990 is needed"));
}

TEST_CASE("the caller's stream and memory can be adopted") {
  cudaStream_t own = nullptr;
  void* memory = nullptr;
  REQUIRE(cudaStreamCreate(&own) == cudaSuccess);
  REQUIRE(cudaMalloc(&memory, 8) == cudaSuccess);
  floats values{1, 2};
  cudaMemcpyAsync(memory, values.data(), 8, cudaMemcpyHostToDevice, own);
  {
    const ec::cuda_stream_scope scope(own);
    cudaStream_t used = nullptr;
    CHECK(on_cuda::select(0, 0, used) == 0);
    CHECK((used == own));

    ec::buffer<float> adopted = ec::cuda_adopt(static_cast<float*>(memory), 2);
    const auto before = ec::transfers();
    CHECK(on_cuda::increment(adopted) == 0);
    CHECK((ec::transfers() == before));
    const ec::resource_limit host_only{};
    CHECK(on_cuda::increment(adopted) == -1);
  }
  cudaMemcpyAsync(values.data(), memory, 8, cudaMemcpyDeviceToHost, own);
  cudaStreamSynchronize(own);
  CHECK(values == floats{3, 4});
  CHECK_THROWS_AS(ec::cuda_adopt(values.data(), 2), std::invalid_argument);
  cudaFree(memory);
  cudaStreamDestroy(own);
}
