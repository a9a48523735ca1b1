#include <ec/cuda.hpp>

#include "workloads/pricing/launches.hpp"
#include "workloads/pricing/scalar_path.hpp"

namespace ec::detail::pricing {
namespace {

__global__ void paths_kernel(const scheme s, std::uint64_t first, std::uint64_t count,
                             std::uint64_t items, double* sums) {
  const std::uint64_t item = (std::uint64_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (item >= items) return;
  double own[4]{};
  for (std::uint64_t i = item; i < count; i += items) {
    const scalar::outcome made = scalar::outcome_of(&s, first + i);
    own[0] += made.payoff;
    own[1] += double{made.payoff} * made.payoff;
    own[2] += made.gap;
    own[3] += double{made.gap} * made.gap;
  }
  for (int k = 0; k < 4; ++k) sums[(4 * item) + k] = own[k];
}

tally on_cuda(cuda_device& device, const simulation& given, path_range paths) {
  return in_launches<double>(
      given, paths,
      [&](std::uint64_t first, std::uint64_t count, std::uint64_t items, std::span<double> sums) {
        device.run(paths_kernel, items, given.path, first, count, items, ec::out(sums));
      });
}

}  // namespace

EC_VARIANT(simulate)
EC_REQUIRES(work_in(model, option, paths) >= 1 << 18, ec::cuda(1 << 23))
EC_RANK(-1)
tally black_scholes_cuda(context& ctx, const black_scholes& model, const contract& option,
                         path_range paths) {
  return on_cuda(ctx.cuda(), prepare(model, option, paths), paths);
}

EC_VARIANT(simulate)
EC_REQUIRES(work_in(model, option, paths) >= 1 << 18, ec::cuda(1 << 23))
EC_RANK(-1)
tally heston_cuda(context& ctx, const heston& model, const contract& option, path_range paths) {
  return on_cuda(ctx.cuda(), prepare(model, option, paths), paths);
}

}  // namespace ec::detail::pricing
