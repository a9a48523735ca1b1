// What takes two devices, or a fault on demand.
#include <unistd.h>

#include <ec/cuda.hpp>
#include <ec/introspect.hpp>
#include <ec/resources.hpp>

#include "tests/cuda/bundles.hpp"
#include "tests/cuda/mock_runtime.hpp"
#include "tests/support/check.hpp"

using mock_cuda::state;
using floats = std::vector<float>;

extern "C" void launch_badly(ec::cuda_device& device, std::span<float> v);

// In a process of its own.
TEST_CASE("contexts: only a device that is used gets one, and a crash is ours alone to bear") {
  const floats x{2};
  floats y{1};
  CHECK(ec::resources().kinds.at(0).devices.size() == 2);
  CHECK(ec::bundle_of<on_cuda::holding>().select({}).name() == "with_device");
  CHECK(state.has_context == std::array{false, false});
  const ec::resource_limit only{"cuda:1"};
  CHECK(on_cuda::saxpy(3, x, y) == 1);
  CHECK(state.has_context == std::array{false, true});
  CHECK(state.current == -1);

  state.sticky = cudaErrorIllegalAddress;
  CHECK(on_cuda::saxpy(3, x, y) == -1);
  cudaSetDevice(1);
  CHECK(test::message_of<ec::data_lost>([&] { on_cuda::saxpy(3, x, y); }) ==
        test::has("destroyed the CUDA context"));
}

// Likewise, with mock_nvml.cpp.
TEST_CASE("nvml: a GPU that another process keeps busy is passed over, but not for our own work") {
  const auto chosen_with = [](int user) {
    setenv("MOCK_NVML_USER", std::to_string(user).c_str(), 1);
    usleep(550'000);  // The last answer is kept for half a second.
    cudaStream_t stream = nullptr;
    return on_cuda::select(0, 0, stream);
  };
  CHECK(chosen_with(getpid() + 1) == 1);
  CHECK(chosen_with(getpid()) == 0);
  CHECK(chosen_with(getpid() + 1) == 1);
  CHECK(chosen_with(getpid()) == 0);
  setenv("MOCK_NVML_CONTAINER", "1", 1);
  CHECK(chosen_with(1) == 0);
}

TEST_CASE("the device is current in the variant, and the caller's is restored") {
  cudaStream_t stream = nullptr;
  state.current = 0;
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
  state.current = 0;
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
  // But it would hide the refusal of a native launch.
  ec::buffer<float> v{1};
  CHECK(on_cuda::increment(v) == -1);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(on_cuda::increment(v) == 0);
}

TEST_CASE("a launch that is refused in another library's cudart is not committed") {
  floats v{1};
  CHECK_FALSE(on_cuda::holding([&](ec::context& ctx) { launch_badly(ctx.cuda(), v); }));
}

TEST_CASE("tall work gets taller blocks, as far as they go") {
  const auto launches = [](const ec::work_size& work) {
    return on_cuda::holding(
        [&](ec::context& ctx) { ctx.cuda().run(mock_cuda::registered(+[](int) {}), work, 0); });
  };
  CHECK(launches({100, 100}));
  CHECK(std::tuple(state.block.x, state.block.y) == std::tuple(32, 8));
  CHECK(launches({3, 60'000'000}));
  CHECK(std::size_t{state.grid.y} * state.block.y >= 60'000'000);
  CHECK(launches({3, 600'000, 70'000}));
  CHECK_FALSE(launches(ec::work_size(3, 600'000).in_groups_of(16, 8)));
  CHECK(ec::bundle_of<on_cuda::holding>().explain({}).str() == test::has("at most 65,535 blocks"));
}
