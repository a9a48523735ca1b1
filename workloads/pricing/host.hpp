// The portable and the threaded variants of ec::pricing::simulate.
#pragma once

#include <ec/context.hpp>
#include <numeric>
#include <vector>

#include "workloads/pricing/scalar_path.hpp"

namespace ec::detail::pricing {

template <class Model>
EC_VARIANT(simulate)
EC_REFERENCE
tally simulate_portable(const Model& model, const contract& option, path_range paths) {
  const simulation given = prepare(model, option, paths);
  return in_blocks(given, paths, [&](std::uint64_t first, std::uint64_t count) {
    sums block;
    for (std::uint64_t i = 0; i < count; ++i) {
      const auto [payoff, gap] = scalar::outcome_of(&given.path, first + i);
      block.add(payoff, gap);
    }
    return block;
  });
}

template <class Model>
EC_VARIANT(simulate)
EC_REQUIRES(paths.count >= 64, work_in(model, option, paths) >= 1 << 16, ec::cores(2))
EC_RANK(1)
tally simulate_threads(context& ctx, const Model& model, const contract& option, path_range paths) {
  const std::uint64_t length = block_length(steps(model, option, paths.steps));
  const std::uint64_t most = 256 * ctx.cores() * length;
  tally total;
  for (std::uint64_t done = 0; done < paths.count; done += most) {
    std::vector<tally> blocks(((std::min(most, paths.count - done) - 1) / length) + 1);
    ctx.parallel_for(blocks.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const std::uint64_t at = done + (i * length);
        blocks[i] = simulate(
            model, option,
            {paths.first + at, std::min(length, paths.count - at), paths.seed, paths.steps});
      }
    });
    total = std::accumulate(blocks.begin(), blocks.end(), total);
  }
  return total;
}

}  // namespace ec::detail::pricing
