#pragma once

#include <ec/opencl.hpp>

#include "workloads/pricing/launches.hpp"

namespace ec::detail::pricing {

// Random123's headers need not be installed where the kernel is built, so its Philox4x32-10 is
// here.
inline const opencl_program paths_program(
    "typedef float knots[17];" EC_PRICING_SCHEME(EC_PRICING_AS_TEXT) R"(
  #define EC_PRICING_FUNCTION static
  #define EC_PRICING_UNROLLED _Pragma("unroll")
  typedef float real;
  typedef ulong path_id;
  static bool all_below(float value, float bound) { return value < bound; }
  static void draw(const struct scheme* s, ulong path, uint block, float* into) {
    uint a = (uint)path, b = (uint)(path >> 32), c = block, d = 0;
    for (uint round = 0; round < 10; ++round) {
      const ulong first = (ulong)a * 0xD2511F53U, second = (ulong)c * 0xCD9E8D57U;
      a = (uint)(second >> 32) ^ b ^ (s->key_low + round * 0x9E3779B9U);
      c = (uint)(first >> 32) ^ d ^ (s->key_high + round * 0xBB67AE85U);
      b = (uint)second;
      d = (uint)first;
    }
    into[0] = as_int(a), into[1] = as_int(b), into[2] = as_int(c), into[3] = as_int(d);
  }
)" EC_PRICING_PATH(EC_PRICING_AS_TEXT) R"(
  kernel void paths(const struct scheme s, ulong first, ulong count, ulong items, global float* sums) {
    const ulong item = get_global_id(0);
    if (item >= items) return;
    // Kahan's summation.
    float4 own = 0, lost = 0;
    for (ulong i = item; i < count; i += items) {
      const struct outcome made = outcome_of(&s, first + i);
      const float4 added =
          (float4)(made.payoff, made.payoff * made.payoff, made.gap, made.gap * made.gap) + lost;
      const float4 next = own + added;
      lost = added - (next - own);
      own = next;
    }
    vstore4(own, item, sums);
  })");

inline tally on_opencl(opencl_device& device, const simulation& given, path_range paths) {
  return in_launches<float>(
      given, paths,
      [&](std::uint64_t first, std::uint64_t count, std::uint64_t items, std::span<float> sums) {
        device.run(paths_program, "paths", items, given.path, first, count, items, ec::out(sums));
      });
}

template <class Model>
EC_VARIANT(simulate)
EC_REQUIRES(work_in(model, option, paths) >= 1 << 18, ec::opencl({.memory = 1 << 22, .gpu = true}))
EC_RANK(-2)
tally simulate_opencl_gpu(context& ctx, const Model& model, const contract& option,
                          path_range paths) {
  return on_opencl(ctx.opencl(), prepare(model, option, paths), paths);
}

/// On the host's own cores it is slower than the SIMD variants.
template <class Model>
EC_VARIANT(simulate)
EC_REQUIRES(ec::opencl(1 << 22))
EC_RANK(-3)
tally simulate_opencl(context& ctx, const Model& model, const contract& option, path_range paths) {
  return on_opencl(ctx.opencl(), prepare(model, option, paths), paths);
}

}  // namespace ec::detail::pricing
