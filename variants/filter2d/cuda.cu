#include <ec/cuda.hpp>

#include "variants/common/staging.hpp"
#include "variants/filter2d/variants.hpp"

namespace ec::lib::detail {
namespace {

template <class T>
__global__ void filter_kernel(const T* in, T* out, std::size_t width, std::size_t height,
                              const float* weights, std::size_t rows, std::size_t columns) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i >= width * height) return;
  out[i] = filtered_pixel<T>({in, width, height, width}, {weights, rows, columns, columns},
                             i % width, i / width);
}

template <class T>
void filter_on(cuda_device& device, image_view<const T> in, image_view<T> out,
               matrix_view<const float> kernel) {
  check_filter(in, out, kernel);
  const staged_output result(out, in, kernel);
  device.run(filter_kernel<T>, in.width * in.height, staged_input(in).elements(),
             ec::out(result.elements()), in.width, in.height, staged_input(kernel).elements(),
             kernel.rows, kernel.columns);
  result.deliver();
}

}  // namespace

#define EC_LIB_CUDA_FILTER(T)                                                                \
  EC_VARIANT(filter2d)                                                                       \
  EC_REQUIRES(in.width* in.height >= 1 << 12, ec::cuda(2 * bytes_in(in) + bytes_in(kernel))) \
  EC_RANK(-1)                                                                                \
  void filter2d_cuda(context& ctx, image_view<const T> in, image_view<T> out,                \
                     matrix_view<const float> kernel) {                                      \
    filter_on(ctx.cuda(), in, out, kernel);                                                  \
  }
EC_LIB_CUDA_FILTER(std::uint8_t)
EC_LIB_CUDA_FILTER(float)

}  // namespace ec::lib::detail
