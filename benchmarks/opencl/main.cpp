// A warm OpenCL variant, beside the same calls by hand on buffers and a kernel that are kept.
#include <cstdio>

#include "benchmarks/opencl/kernels.hpp"
#include "benchmarks/ratios.hpp"

namespace {

void add(ec::opencl_device& device, bool in_out, std::size_t n, const std::string& size) {
  const char* name = in_out ? "saxpy" : "scale_into";
  const std::size_t bytes = n * sizeof(float);
  const auto x = std::make_shared<std::vector<float>>(n, 1);
  const auto y = std::make_shared<std::vector<float>>(n, 1);
  const auto bundled = [=] { (in_out ? saxpy : scale_into)(0.5F, *x, *y); };
  const auto by_hand = [=, queue = device.queue(),
                        kernel = cl::Kernel(device.program(kernels), name),
                        x_there = cl::Buffer(device.context(), CL_MEM_READ_WRITE, bytes),
                        y_there = cl::Buffer(device.context(), CL_MEM_READ_WRITE, bytes)] {
    const float a = 0.5F;
    queue.enqueueWriteBuffer(x_there, CL_FALSE, 0, bytes, x->data());
    if (in_out) queue.enqueueWriteBuffer(y_there, CL_FALSE, 0, bytes, y->data());
    clSetKernelArg(kernel(), 0, sizeof a, &a);
    clSetKernelArg(kernel(), 1, sizeof(cl_mem), &x_there());
    clSetKernelArg(kernel(), 2, sizeof(cl_mem), &y_there());
    if (queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(n)) != CL_SUCCESS ||
        queue.enqueueReadBuffer(y_there, CL_TRUE, 0, bytes, y->data()) != CL_SUCCESS) {
      std::abort();
    }
  };
  bench::add_warm(std::string(name) + "_" + size, bundled);
  bench::add_warm(std::string(name) + "_" + size + "_by_hand", by_hand);
}

}  // namespace

int main(int argc, char** argv) {
  ec::opencl_device* device = first_device();
  if (device == nullptr) {
    std::puts("SKIPPED: there is no OpenCL device");
    return 77;
  }
  std::printf("%s\n", device->description().model.c_str());
  for (const bool in_out : {false, true}) {
    add(*device, in_out, 1 << 10, "1K");
    add(*device, in_out, 1 << 20, "1M");
  }
  return bench::run(argc, argv,
                    {{"scale_into_1K", "scale_into_1K_by_hand", 1.1},
                     {"scale_into_1M", "scale_into_1M_by_hand", 1.1},
                     {"saxpy_1K", "saxpy_1K_by_hand", 1.1},
                     {"saxpy_1M", "saxpy_1M_by_hand", 1.1}});
}
