#include "resources/devices/nvml.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <ec/detail/once.hpp>
#include <map>
#include <span>
#include <vector>

#include "base/clock.hpp"
#include "base/loader.hpp"

namespace ec::detail {
namespace {

// The layouts of nvmlProcessUtilizationSample_t and nvmlProcessInfo_t. Not every CUDA Toolkit has
// nvml.h, and OpenCL needs none.
struct utilisation {
  unsigned pid;
  unsigned long long microseconds;
  unsigned compute, memory, encoder, decoder;
};
struct process {
  unsigned pid;
  unsigned long long memory;
  unsigned gpu_instance, compute_instance;
};

/// Each returns zero for success.
struct nvml_library {
  int (*find)(const char* pci_address, void** gpu) = nullptr;
  int (*samples)(void* gpu, utilisation* into, unsigned* count, unsigned long long since) = nullptr;
  int (*processes)(void* gpu, unsigned* count, process* into) = nullptr;
};

nvml_library load() {
  void* const file = can_load_libraries() ? dlopen("libnvidia-ml.so.1", RTLD_LAZY) : nullptr;
  const auto bind = [&]<class Function>(Function*& to, const char* name) {
    to = reinterpret_cast<Function*>(dlsym(file, name));
    return to != nullptr;
  };
  nvml_library found;
  int (*start)() = nullptr;
  const bool is_whole = file != nullptr && bind(start, "nvmlInit_v2") &&
                        bind(found.find, "nvmlDeviceGetHandleByPciBusId_v2") &&
                        bind(found.samples, "nvmlDeviceGetProcessUtilization") &&
                        bind(found.processes, "nvmlDeviceGetComputeRunningProcesses_v3");
  return is_whole && start() == 0 ? found : nvml_library{};
}

/// Of the last second, in percent.
unsigned share_of_others(const std::string& pci_address, bool may_be_among_them) {
  using namespace std::chrono;
  const nvml_library& nvml = once([] { return load(); });
  void* gpu = nullptr;
  if (nvml.find == nullptr || nvml.find(pci_address.c_str(), &gpu) != 0) return 0;
  const auto own = static_cast<unsigned>(getpid());
  constexpr unsigned room = 1024;
  if (may_be_among_them) {
    // In a container the driver knows us by another number, and our work looks like anyone's.
    std::vector<process> listed(room);
    unsigned count = room;
    if (nvml.processes(gpu, &count, listed.data()) != 0 ||
        std::ranges::count(std::span(listed).first(count), own, &process::pid) == 0) {
      return 0;
    }
  }
  std::vector<utilisation> samples(room);
  unsigned count = room;
  const auto since = duration_cast<microseconds>(system_clock::now().time_since_epoch() - 1s);
  if (nvml.samples(gpu, samples.data(), &count, static_cast<unsigned long long>(since.count())) !=
      0)
    return 0;
  std::map<unsigned, utilisation> latest;
  for (const utilisation& each : std::span(samples).first(count)) {
    if (each.pid != own && each.microseconds >= latest[each.pid].microseconds)
      latest[each.pid] = each;
  }
  unsigned sum = 0;
  for (const auto& [pid, each] : latest) sum += each.compute;
  return sum;
}

}  // namespace

bool nvml_monitor::is_busy_elsewhere(const std::string& pci_address) {
  const double time = now();
  if (double due = next_look_.load();
      time >= due && next_look_.compare_exchange_strong(due, time + 0.5)) {
    if (is_used_.exchange(false)) last_used_ = time;
    is_busy_ = share_of_others(pci_address, time - last_used_ < 2) >= 50;
  }
  return is_busy_;
}

}  // namespace ec::detail
