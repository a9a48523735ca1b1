// OpenCL variants. Dependency: ecbundle-opencl. See docs/opencl.md.
#pragma once

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif

#include <CL/opencl.hpp>
#include <ec/device_job.hpp>
#include <span>

namespace ec {

class opencl_job;
class opencl_program;

namespace detail {
struct opencl_source;
struct opencl_kernel;

/// `opencl_job::launch`, for mapped arguments whose number is known only at run time.
EC_API void launch_untyped(opencl_job& job, const opencl_program& program, std::string_view kernel,
                           const work_size& work, std::span<const kernel_argument> arguments);
}  // namespace detail

struct opencl_demands {
  /// Bytes that must be free.
  std::size_t memory = 0;
  bool fp64 = false;
  /// Refuses a device that is just the host's cores.
  bool gpu = false;
};

/// The clause for an OpenCL device.
EC_API device_need opencl(const opencl_demands& demands);
inline device_need opencl(std::size_t memory = 0) {
  return opencl(opencl_demands{.memory = memory});
}

/// OpenCL C source. Equal sources are built once for each device, on first use; or by
/// `bundle::prepare`, if the program stands at namespace scope in the variant's file.
class EC_API opencl_program {
 public:
  explicit opencl_program(std::string_view source, std::string_view options = {},
                          const char* file = __builtin_FILE());
  opencl_program(const opencl_program& other) : opencl_program(other.source_) {}
  opencl_program& operator=(opencl_program other) {
    std::swap(source_, other.source_);
    return *this;
  }
  ~opencl_program();

 private:
  friend class opencl_device;
  friend struct detail::opencl_source;
  explicit opencl_program(detail::opencl_source* shared);

  detail::opencl_source* source_;
};

/// Several kernels as one transaction. `opencl_device::run` is a job with one.
class EC_API opencl_job : public device_job {
 public:
  explicit opencl_job(opencl_device& target);
  ~opencl_job() override;

  /// Queues a kernel. Data that several share must go through `map` first.
  template <class... Arguments>
  void launch(const opencl_program& program, std::string_view kernel, const work_size& work,
              Arguments&&... arguments) {
    queue(program, kernel, work, arguments...);
    finish_uploads();
  }

  /// Mapped memory for native calls, valid until the job ends.
  template <class T>
  cl::Buffer native(const device_span<T>& memory) {
    return cl::Buffer(handle_of(detail::kernel_argument(memory)), true);
  }

 private:
  friend class opencl_device;

  /// The arguments must last until the commit.
  template <class... Arguments>
  void queue(const opencl_program& program, std::string_view kernel, const work_size& work,
             Arguments&... arguments) {
    detail::opencl_kernel& built = find_kernel(program, kernel);
    if (!work.empty()) enqueue(built, work, detail::untyped(stage(arguments...)));
  }

  friend void detail::launch_untyped(opencl_job&, const opencl_program&, std::string_view,
                                     const work_size&, std::span<const detail::kernel_argument>);
  detail::opencl_kernel& find_kernel(const opencl_program& program, std::string_view name);
  void enqueue(detail::opencl_kernel& kernel, const work_size& work,
               std::span<const detail::kernel_argument> arguments);
  cl_mem handle_of(const detail::kernel_argument& memory);
  void confirm(bool drained) override;

  opencl_device& device_;
  std::vector<cl_event> kernels_;
  std::vector<cl_mem> parts_;
};

/// What `ctx.opencl()` gives. The library itself calls only the C API, so the bindings may be
/// configured as the program likes, with or without exceptions.
class EC_API opencl_device : public device {
 public:
  /// Builds the program if need be, moves the arguments, runs the kernel and waits for it.
  template <class... Arguments>
  void run(const opencl_program& program, std::string_view kernel, const work_size& work,
           Arguments&&... arguments) {
    opencl_job job(*this);
    job.queue(program, kernel, work, arguments...);
    job.commit();
  }

  [[nodiscard]] cl::Device native() const { return cl::Device(id_, true); }
  [[nodiscard]] cl::Context context() const { return cl::Context(context_, true); }
  /// In order.
  [[nodiscard]] cl::CommandQueue queue() const { return cl::CommandQueue(queue_, true); }
  [[nodiscard]] cl::Program program(const opencl_program& source) {
    return cl::Program(built_program(source), true);
  }

  /// For native calls: unless `status` is CL_SUCCESS, fails the device, so that the call falls
  /// back.
  void check(cl_int status, std::string_view what, fault step = fault::launch);

 protected:
  opencl_device(device_description description, cl_device_id id)
      : device(std::move(description)), id_(id) {}

  /// A driver may allocate a block only when a command first uses it. If `enqueue` fails for that,
  /// it is called again as the blocks that no job is using are freed.
  cl_int with_room(detail::function_ref<cl_int()> enqueue);

  cl_device_id id_;
  /// Made on first use.
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;

 private:
  friend class opencl_job;
  friend struct detail::opencl_source;
  detail::opencl_source& source_of(const opencl_program& program);
  cl_program built_program(const opencl_program& source);
};

}  // namespace ec
