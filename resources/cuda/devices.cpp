// CUDA devices, through the runtime API. cudart finds the driver by itself, so this runs without
// one.
#include <ec/cuda.hpp>
#include <stdexcept>
#include <utility>

#include "resources/cuda/contexts.hpp"
#include "resources/devices/built_in.hpp"
#include "resources/devices/nvml.hpp"

namespace ec {
namespace {

thread_local const cuda_stream_scope* adopted_stream = nullptr;
/// How many devices this thread has entered. With none, a current context is the program's.
thread_local unsigned entries = 0;

std::string describe(cudaError_t status) {
  return std::string(cudaGetErrorString(status)) + " (" + cudaGetErrorName(status) + ")";
}

fault fault_of(cudaError_t status, fault otherwise) {
  switch (status) {
    case cudaErrorMemoryAllocation: return fault::memory;
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorInvalidPtx:
    case cudaErrorLaunchOutOfResources:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion: return fault::program;
    default: return otherwise;
  }
}

class driver final : public cuda_device {
 public:
  driver(device_description description, int ordinal, int arch,
         const detail::cuda_contexts& contexts)
      : cuda_device(std::move(description), ordinal), arch_(arch), contexts_(contexts) {}

  std::string shortcoming(const device_need& wanted) override {
    if (adopted_stream != nullptr && adopted_stream->ordinal() != ordinal()) {
      return "the caller's stream is on another device";
    }
    const int least = wanted.demands<cuda_demands>().min_arch;
    if (arch_ >= least) return {};
    return "its architecture is " + std::to_string(arch_) + ", and " + std::to_string(least) +
           " is needed";
  }

  std::optional<std::size_t> free_memory() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }

  bool is_busy_elsewhere() override { return others_.is_busy_elsewhere(description().pci_address); }

  std::intptr_t enter() override {
    others_.note_use();
    CUcontext previous = nullptr;
    check_driver(contexts_.current(&previous), "asking for the current context");
    int its_device = -1;
    if (previous != nullptr) check(cudaGetDevice(&its_device), "asking for the current device");
    if (its_device != ordinal()) {
      check_driver(contexts_.make_current(primary()), "making it current");
    } else if (entries == 0) {
      is_shared_ = true;
    }
    ++entries;
    return reinterpret_cast<std::intptr_t>(previous);
  }

  void leave(std::intptr_t entered) noexcept override {
    --entries;
    contexts_.make_current(
        reinterpret_cast<CUcontext>(entered));  // NOLINT(performance-no-int-to-ptr)
  }

  void* allocate(std::size_t bytes, int /*bank*/) override {
    void* block = nullptr;
    const cudaError_t status = cudaMalloc(&block, bytes);
    if (status != cudaSuccess) check(status, "allocating " + std::to_string(bytes) + " bytes");
    return block;
  }

  /// A buffer may end on a thread with no context, where this would make one on device 0.
  void deallocate(void* block) noexcept override {
    CUcontext previous = nullptr;
    contexts_.current(&previous);
    if (previous == nullptr && primary_ != nullptr) contexts_.make_current(primary_);
    cudaFree(block);
    if (previous == nullptr) contexts_.make_current(nullptr);
  }

  void upload(void* block, std::size_t offset, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(static_cast<char*>(block) + offset, from, bytes, cudaMemcpyHostToDevice,
                          stream()),
          "uploading", fault::transfer);
  }

  void download(void* block, std::size_t offset, void* to, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, static_cast<char*>(block) + offset, bytes, cudaMemcpyDeviceToHost,
                          stream()),
          "reading back", fault::transfer);
    check(cudaStreamSynchronize(stream()), "reading back", fault::transfer);
  }

  void drain() override { check(cudaStreamSynchronize(stream()), "waiting for the stream"); }

 private:
  /// The two APIs number the errors that they share alike.
  void check_driver(CUresult status, std::string_view what) {
    check(static_cast<cudaError_t>(status), what);
  }

  /// The one that the runtime API uses too. It is made on first use, and kept to the end.
  CUcontext primary() {
    if (CUcontext known = primary_) return known;
    CUdevice handle = 0;
    unsigned flags = 0;
    int is_active = 0;
    check_driver(contexts_.device_at(&handle, ordinal()), "finding it");
    contexts_.primary_state(handle, &flags, &is_active);
    if (!was_retained_.exchange(true) && is_active != 0) is_shared_ = true;
    CUcontext made = nullptr;
    check_driver(contexts_.retain_primary(&made, handle), "making its context");
    return primary_ = made;
  }

  int arch_;
  detail::nvml_monitor others_;
  detail::cuda_contexts contexts_;
  std::atomic<bool> was_retained_{false};
  std::atomic<CUcontext> primary_{nullptr};
};

class cuda_kind final : public device_kind {
 public:
  cuda_kind() : device_kind("cuda", false) {}

  std::vector<std::unique_ptr<device>> discover() override {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
      cudaGetLastError();
      throw error(status == cudaErrorInsufficientDriver
                      ? "there is no NVIDIA driver, or it is too old for CUDA " +
                            std::to_string(CUDART_VERSION / 1000)
                      : describe(status));
    }
    const detail::cuda_contexts contexts;
    std::vector<std::unique_ptr<device>> found;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      cudaDeviceProp properties{};
      if (cudaGetDeviceProperties(&properties, ordinal) != cudaSuccess) continue;
      std::array<char, 32> address{};
      cudaDeviceGetPCIBusId(address.data(), static_cast<int>(address.size()), ordinal);
      found.push_back(std::make_unique<driver>(device_description{.model = properties.name,
                                                                  .id = std::to_string(ordinal),
                                                                  .pci_address = address.data(),
                                                                  .is_costly_to_enter = true},
                                               ordinal, (properties.major * 10) + properties.minor,
                                               contexts));
    }
    return found;
  }
};

}  // namespace

device_need cuda(const cuda_demands& demands) {
  return detail::built_in_kind<cuda_kind>().need(demands.memory, demands);
}

EC_LIST_KIND_ON_LOAD(cuda())

cuda_device& context::cuda(std::size_t index) const { return device<cuda_device>("cuda", index); }

cudaStream_t cuda_device::stream() const {
  const bool adopted = adopted_stream != nullptr && adopted_stream->ordinal() == ordinal_;
  return adopted ? adopted_stream->stream() : cudaStreamPerThread;
}

void cuda_device::check(cudaError_t status, std::string_view what, fault step) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // So that the caller's next check does not find it.
  // A kernel's crash fails every later call in its context, and takes all the memory there.
  const cudaError_t later = is_shared_ && entries != 0 ? cudaStreamQuery(stream()) : cudaSuccess;
  try {
    fail(fault_of(status, step), std::string(what) + ": " + describe(status));
  } catch (const device_error& failure) {
    if (later != status) throw;
    throw data_lost(std::string(failure.what()) +
                    "; this has destroyed the CUDA context, which the program uses too");
  }
}

cuda_stream_scope::cuda_stream_scope(cudaStream_t stream)
    : stream_(stream), outer_(std::exchange(adopted_stream, this)) {
  if (cudaGetDevice(&ordinal_) != cudaSuccess) cudaGetLastError();
}

cuda_stream_scope::~cuda_stream_scope() { adopted_stream = outer_; }

device& detail::cuda_owner_of(const void* address) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) cudaGetLastError();
  if (attributes.type == cudaMemoryTypeDevice || attributes.type == cudaMemoryTypeManaged) {
    for (device* each : detail::built_in_kind<cuda_kind>().devices()) {
      if (static_cast<cuda_device*>(each)->ordinal() == attributes.device) return *each;
    }
  }
  throw std::invalid_argument("ec::cuda_adopt: that address is not in a CUDA device's memory");
}

}  // namespace ec
