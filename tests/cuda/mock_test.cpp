// What takes two devices, or a fault on demand.
#include <ec/cuda.hpp>
#include <ec/introspect.hpp>
#include <ec/resources.hpp>

#include "tests/cuda/bundles.hpp"
#include "tests/cuda/mock_runtime.hpp"
#include "tests/support/check.hpp"

using mock_cuda::state;
using floats = std::vector<float>;

TEST_CASE("the device is current in the variant, and the caller's is restored") {
  cudaStream_t stream = nullptr;
  CHECK(on_cuda::select(0, 80, stream) == 1);
  CHECK(state.current == 0);
  CHECK((stream == cudaStreamPerThread));
  state.current = 1;
  CHECK(on_cuda::select(0, 75, stream) == 0);
  CHECK(state.current == 1);
  {
    const ec::cuda_stream_scope scope(stream);
    CHECK(on_cuda::select(0, 0, stream) == 1);
  }
  state.current = 0;
}

TEST_CASE("free memory is asked of the driver at each call") {
  cudaStream_t stream = nullptr;
  CHECK(on_cuda::select(1 << 28, 0, stream) == 1);
  const std::size_t before = std::exchange(state.free_bytes[1], 0);  // Another process takes it.
  CHECK(on_cuda::select(1 << 28, 0, stream) == -1);
  state.free_bytes[1] = before;
}

TEST_CASE("a fault at any step falls back, and explain says why") {
  const ec::resource_limit only{"cuda:1"};
  for (const auto& [failing, said] : {std::pair{"cudaMalloc", "allocating 4000 bytes"},
                                      {"upload", "uploading"},
                                      {"cudaLaunchKernel", "launching a kernel"},
                                      {"download", "reading back"},
                                      {"cudaStreamSynchronize", "reading back"}}) {
    const floats x(1000, 2);
    floats y(1000, 1);
    state.failing = failing;
    CHECK(on_cuda::saxpy(3, x, y) == -1);
    state.failing.clear();
    CHECK(y == floats(1000, 7));
    CHECK(ec::bundle_of<on_cuda::saxpy>().explain(3, x, y).str() ==
          test::has(std::string("cuda:1: ") + said));
    CHECK(state.current == 0);
    ec::set_in_service("cuda:1", true);
  }
}

TEST_CASE("an error that the caller has not collected is left for it") {
  const floats x{2};
  floats y{1};
  state.last_error = cudaErrorInvalidValue;
  CHECK(on_cuda::saxpy(3, x, y) == 0);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
}
