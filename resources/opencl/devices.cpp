// Finding OpenCL devices, and their memory.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>

#include "base/loader.hpp"
#include "base/thread.hpp"
#include "resources/devices/built_in.hpp"
#include "resources/devices/nvml.hpp"
#include "resources/opencl/programs.hpp"
#include "resources/opencl/status.hpp"

namespace ec {
namespace {

using detail::query_text;

// Extensions, which headers for OpenCL 1.2 may lack.
constexpr cl_device_info pci_bus_info_khr = 0x410F;
constexpr cl_device_info global_free_memory_amd = 0x4039;
constexpr cl_int platform_not_found_khr = -1001;

constexpr cl_uint nvidia = 0x10DE;

/// Zero if the device does not answer.
template <class T>
T info(cl_device_id id, cl_device_info what) {
  T value{};
  return clGetDeviceInfo(id, what, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

std::string text_info(cl_device_id id, cl_device_info what) {
  return query_text(std::bind_front(clGetDeviceInfo, id, what));
}

bool has_extension(cl_device_id id, std::string_view name) {
  return text_info(id, CL_DEVICE_EXTENSIONS).find(name) != std::string::npos;
}

bool is_host(cl_device_id id) {
  return (info<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

device_description describe(cl_device_id id) {
  device_description described{.model = text_info(id, CL_DEVICE_NAME)};
  described.is_host = is_host(id);
  described.alignment = std::max(info<cl_uint>(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1U);
  if (has_extension(id, "cl_khr_pci_bus_info")) {
    const auto at = info<std::array<cl_uint, 4>>(id, pci_bus_info_khr);
    std::array<char, 48> address{};
    std::snprintf(address.data(), address.size(), "%04x:%02x:%02x.%x", at[0], at[1], at[2], at[3]);
    described.pci_address = address.data();
  }
  return described;
}

class driver final : public opencl_device {
 public:
  explicit driver(cl_device_id id)
      : opencl_device(describe(id), id),
        total_bytes_(info<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE)),
        has_fp64_(info<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0),
        is_host_(is_host(id)),
        is_nvidias_(info<cl_uint>(id, CL_DEVICE_VENDOR_ID) == nvidia),
        reports_free_(has_extension(id, "cl_amd_device_attribute_query")) {}

  std::string shortcoming(const device_need& wanted) override {
    const auto demands = wanted.demands<opencl_demands>();
    if (demands.fp64 && !has_fp64_) return "it has no double precision";
    return demands.gpu && is_host_ ? "it is the host's own cores" : "";
  }

  /// Only AMD's driver can tell. Elsewhere, other processes' use shows when an allocation fails.
  std::optional<std::size_t> free_memory() override {
    if (reports_free_) {
      const auto kibibytes = info<std::array<std::size_t, 2>>(id_, global_free_memory_amd);
      if (kibibytes[0] != 0) return kibibytes[0] * 1024;
    }
    return total_bytes_ - std::min(total_bytes_, allocated_bytes());
  }

  bool is_busy_elsewhere() override {
    return is_nvidias_ && others_.is_busy_elsewhere(description().pci_address);
  }

  std::intptr_t enter() override {
    others_.note_use();
    if (open_.load(std::memory_order_acquire)) return 0;
    const std::scoped_lock lock(opening_);
    cl_int status = CL_SUCCESS;
    if (context_ == nullptr)
      context_ = clCreateContext(nullptr, 1, &id_, nullptr, nullptr, &status);
    check(status, "creating a context");
    if (queue_ == nullptr) queue_ = clCreateCommandQueue(context_, id_, 0, &status);
    check(status, "creating a queue");
    open_.store(true, std::memory_order_release);
    return 0;
  }

  void prepare(const device_need& /*wanted*/, std::string_view source_file) override {
    for (const opencl_program& each : detail::opencl_source::all_in(source_file)) {
      try {
        static_cast<void>(program(each));
      } catch (const device_error&) {  // NOLINT(bugprone-empty-catch): it may be another variant's.
      }
    }
  }

  void* allocate(std::size_t bytes, int /*bank*/) override {
    cl_int status = CL_SUCCESS;
    cl_mem block = clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
    if (status != CL_SUCCESS)
      check(status, "allocating " + std::to_string(bytes) + " bytes", fault::memory);
    return block;
  }

  void deallocate(void* block) noexcept override { clReleaseMemObject(static_cast<cl_mem>(block)); }

  void upload(void* block, std::size_t offset, const void* from, std::size_t bytes) override {
    check(with_room([&] {
            return clEnqueueWriteBuffer(queue_, static_cast<cl_mem>(block), CL_FALSE, offset, bytes,
                                        from, 0, nullptr, nullptr);
          }),
          "uploading", fault::transfer);
  }

  void upload_ahead(void* block, std::size_t offset, const void* from, std::size_t bytes) override {
    const std::scoped_lock lock(opening_);
    cl_int status = CL_SUCCESS;
    if (ahead_ == nullptr) ahead_ = clCreateCommandQueue(context_, id_, 0, &status);
    check(status, "creating a queue", fault::memory);
    check(clEnqueueWriteBuffer(ahead_, static_cast<cl_mem>(block), CL_FALSE, offset, bytes, from, 0,
                               nullptr, nullptr),
          "uploading", fault::transfer);
    check(clFinish(ahead_), "uploading", fault::transfer);
  }

  void download(void* block, std::size_t offset, void* to, std::size_t bytes) override {
    check(clEnqueueReadBuffer(queue_, static_cast<cl_mem>(block), CL_TRUE, offset, bytes, to, 0,
                              nullptr, nullptr),
          "reading back", fault::transfer);
  }

  const void* map_result(void* block, std::size_t bytes) override {
    // Below this, unmapping costs more than the copy that is saved.
    constexpr std::size_t worthwhile = std::size_t{128} << 10;
    if (bytes < worthwhile) return nullptr;
    cl_int status = CL_SUCCESS;
    const void* mapped = clEnqueueMapBuffer(queue_, static_cast<cl_mem>(block), CL_TRUE,
                                            CL_MAP_READ, 0, bytes, 0, nullptr, nullptr, &status);
    check(status, "reading back", fault::transfer);
    return mapped;
  }

  void unmap_result(void* block, const void* mapped) noexcept override {
    clEnqueueUnmapMemObject(queue_, static_cast<cl_mem>(block), const_cast<void*>(mapped), 0,
                            nullptr, nullptr);
  }

  void drain() override { check(clFinish(queue_), "waiting for the queue"); }

 private:
  std::size_t total_bytes_;
  bool has_fp64_;
  bool is_host_;
  bool is_nvidias_;
  bool reports_free_;
  detail::nvml_monitor others_;
  /// Since `queue_` is in order. Guarded by `opening_`.
  cl_command_queue ahead_ = nullptr;
  std::mutex opening_;
  std::atomic<bool> open_{false};
};

/// Throws if starting PoCL would abort the process. The loader starts every driver, so it cannot be
/// left out.
void check_for_pocl() {
  if (access("/etc/OpenCL/vendors/pocl.icd", F_OK) != 0) return;
  // It reads the machine through hwloc too.
  const char* machine = std::getenv("HWLOC_SYNTHETIC");
  if (machine != nullptr && std::strstr(machine, "[numa") != nullptr &&
      std::strstr(machine, "memory=") == nullptr)
    throw error("PoCL would abort, since HWLOC_SYNTHETIC describes a machine with no memory");
  try {
    constexpr std::size_t to_spare = 3;
    const auto threads = static_cast<std::size_t>(sysconf(_SC_NPROCESSORS_ONLN)) + to_spare;
    if (!detail::is_called_by_loader()) detail::start_and_join(threads, [](std::size_t) {}, true);
  } catch (const error&) {
    throw error("PoCL would abort, since it could not start a thread for each core");
  }
}

class opencl_kind final : public device_kind {
 public:
  opencl_kind() : device_kind("opencl", false) {}

  std::vector<std::unique_ptr<device>> discover() override {
    check_for_pocl();
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(0, nullptr, &count);
    if (status == platform_not_found_khr || (status == CL_SUCCESS && count == 0)) {
      throw error(
          "no OpenCL driver is installed (see /etc/OpenCL/vendors; pocl-opencl-icd runs on the "
          "CPU)");
    }
    if (status != CL_SUCCESS) throw error("listing the platforms: " + detail::status_name(status));
    std::vector<cl_platform_id> platforms(count);
    clGetPlatformIDs(count, platforms.data(), nullptr);

    std::vector<cl_device_id> ids;
    for (cl_platform_id platform : platforms) {
      if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) continue;
      ids.resize(ids.size() + count);
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data() + ids.size() - count, nullptr);
    }
    std::erase_if(
        ids, [](cl_device_id id) { return info<cl_bool>(id, CL_DEVICE_AVAILABLE) == CL_FALSE; });
    if (ids.empty()) throw error("the OpenCL drivers that are installed report no device");
    std::ranges::stable_sort(ids, {}, is_host);  // Accelerators are tried first.
    std::vector<std::unique_ptr<device>> found;
    for (cl_device_id id : ids) found.push_back(std::make_unique<driver>(id));
    return found;
  }
};

}  // namespace

device_need opencl(const opencl_demands& demands) {
  return detail::built_in_kind<opencl_kind>().need(demands.memory, demands);
}

void opencl_device::check(cl_int status, std::string_view what, fault step) {
  if (status == CL_SUCCESS) return;
  fail(detail::fault_of(status, step), std::string(what) + ": " + detail::status_name(status));
}

cl_int opencl_device::with_room(detail::function_ref<cl_int()> enqueue) {
  for (;;) {
    const cl_int status = enqueue();
    const bool is_short =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES;
    if (!is_short || !free_idle_blocks()) return status;
  }
}

EC_LIST_KIND_ON_LOAD(opencl())

opencl_device& context::opencl(std::size_t index) const {
  return device<opencl_device>("opencl", index);
}

}  // namespace ec
