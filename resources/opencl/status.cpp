#include "resources/opencl/status.hpp"

#include <algorithm>

namespace ec::detail {
namespace {

struct known_status {
  cl_int status;
  const char* name;
  std::optional<fault> blame{};
};

#define EC_STATUS(name, ...) \
  known_status { name, #name, __VA_ARGS__ }
constexpr std::array statuses{
    EC_STATUS(CL_DEVICE_NOT_AVAILABLE, {}),
    EC_STATUS(CL_OUT_OF_RESOURCES, {}),  // Also how some drivers report a kernel that crashed.
    EC_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, {}),
    EC_STATUS(CL_INVALID_COMMAND_QUEUE, {}),
    EC_STATUS(CL_INVALID_VALUE, {}),
    EC_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, fault::memory),
    EC_STATUS(CL_OUT_OF_HOST_MEMORY, fault::memory),
    EC_STATUS(CL_INVALID_BUFFER_SIZE, fault::memory),
    EC_STATUS(CL_COMPILER_NOT_AVAILABLE, fault::program),
    EC_STATUS(CL_BUILD_PROGRAM_FAILURE, fault::program),
    EC_STATUS(CL_INVALID_BUILD_OPTIONS, fault::program),
    EC_STATUS(CL_INVALID_KERNEL_NAME, fault::program),
    EC_STATUS(CL_INVALID_KERNEL_ARGS, fault::program),
    EC_STATUS(CL_INVALID_ARG_SIZE, fault::program),
    EC_STATUS(CL_INVALID_ARG_VALUE, fault::program),
    EC_STATUS(CL_INVALID_WORK_GROUP_SIZE, fault::program),
    EC_STATUS(CL_INVALID_WORK_ITEM_SIZE, fault::program),
    EC_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, fault::program),
};

}  // namespace

std::string status_name(cl_int status) {
  const auto* known = std::ranges::find(statuses, status, &known_status::status);
  return known != statuses.end() ? known->name : "OpenCL error " + std::to_string(status);
}

fault fault_of(cl_int status, fault otherwise) {
  const auto* known = std::ranges::find(statuses, status, &known_status::status);
  return known != statuses.end() ? known->blame.value_or(otherwise) : otherwise;
}

}  // namespace ec::detail
