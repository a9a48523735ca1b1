// A stand-in for libnvidia-ml.so.1. On the first GPU, the process in MOCK_NVML_USER is at work; and
// the driver knows this one by its own number unless MOCK_NVML_CONTAINER is set.
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace {

struct sample {
  unsigned pid;
  unsigned long long microseconds;
  unsigned compute, memory, encoder, decoder;
};

constexpr int not_found = 6;
int first_gpu = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** gpu) {
  *gpu = &first_gpu;
  return std::strcmp(address, "0000:f0:00.0") == 0 ? 0 : not_found;
}

int nvmlDeviceGetProcessUtilization(void* /*gpu*/, sample* into, unsigned* count,
                                    unsigned long long since) {
  const char* user = std::getenv("MOCK_NVML_USER");
  if (user == nullptr) return not_found;
  *into = {static_cast<unsigned>(std::strtoul(user, nullptr, 10)), since + 1, 95, 0, 0, 0};
  *count = 1;
  return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* /*gpu*/, unsigned* count, unsigned* first_pid) {
  *first_pid = std::getenv("MOCK_NVML_CONTAINER") != nullptr ? 1 : static_cast<unsigned>(getpid());
  *count = 1;
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
