// Programs and kernels, built once for each source and device, and kept for good. So is the log of
// one that does not build, so that falling back does not mean compiling at every call.
#pragma once

#include <ec/opencl.hpp>
#include <map>
#include <mutex>

namespace ec::detail {

struct opencl_kernel {
  cl_kernel handle = nullptr;
  std::string name;
  /// The address space of each parameter.
  std::vector<cl_kernel_arg_address_qualifier> parameters;
  /// Held from setting the arguments until the launch has copied them.
  std::mutex in_use;
};

struct opencl_source {
  struct build {
    cl_program program = nullptr;
    std::string failure;
    std::map<std::string, opencl_kernel, std::less<>> kernels;
  };

  std::string_view text;
  std::string options;
  std::mutex mutex;
  std::map<const opencl_device*, build> builds;

  // These fail through the device.
  cl_program program(opencl_device& target);
  opencl_kernel& kernel(opencl_device& target, std::string_view name);

 private:
  /// Needs `mutex`.
  build& built_for(opencl_device& target);
};

/// The sources of the programs that have been constructed in a file of this name.
std::vector<opencl_source*> sources_in(std::string_view file);

}  // namespace ec::detail
