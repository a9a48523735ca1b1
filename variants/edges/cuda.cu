#include <ec/cuda.hpp>

#include "variants/common/staging.hpp"
#include "variants/edges/variants.hpp"

namespace ec::lib::detail {
namespace {

__global__ void edges_kernel(const std::uint8_t* in, std::uint8_t* out, std::size_t width,
                             std::size_t height, edge_operator kind) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i >= width * height) return;
  out[i] = edge_strength({in, width, height, width}, kind, i % width, i / width);
}

void edges_on(cuda_device& device, edge_operator kind, gray_in in, gray_out out) {
  check_edges(kind, in, out);
  const staged_output result(out, in);
  device.run(edges_kernel, in.width * in.height, staged_input(in).elements(),
             ec::out(result.elements()), in.width, in.height, kind);
  result.deliver();
}

}  // namespace

EC_VARIANT(sobel)
EC_REQUIRES(in.width* in.height >= 1 << 12, ec::cuda(2 * bytes_in(in)))
EC_RANK(-1)
void sobel_cuda(context& ctx, gray_in in, gray_out out) {
  edges_on(ctx.cuda(), edge_operator::sobel, in, out);
}

EC_VARIANT(prewitt)
EC_REQUIRES(in.width* in.height >= 1 << 12, ec::cuda(2 * bytes_in(in)))
EC_RANK(-1)
void prewitt_cuda(context& ctx, gray_in in, gray_out out) {
  edges_on(ctx.cuda(), edge_operator::prewitt, in, out);
}

}  // namespace ec::lib::detail
