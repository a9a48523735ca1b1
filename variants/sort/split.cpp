// The threaded sort: one parallel quicksort step, in place.
#include <algorithm>
#include <array>
#include <ec/lib/sort.hpp>
#include <vector>

#include "variants/sort/kernels.hpp"

namespace ec::lib::detail {
namespace {

/// A bound that about `fraction` of the keys do not exceed.
template <class Key>
Key choose_bound(std::span<const Key> keys, double fraction) {
  // The split is then off by about 2%.
  std::array<Key, 1024> sample{};
  std::uint64_t state = keys.size();
  for (Key& each : sample) {
    // Scattered, so that no period in the input lines up with the sample.
    state = state * 6364136223846793005U + 1442695040888963407U;
    each = keys[(state >> 16) % keys.size()];
  }
  sort(std::span<Key>(sample));
  // If the key at the target has duplicates, they all go to whichever side evens things out.
  const auto target = sample.begin() + static_cast<std::ptrdiff_t>(fraction * sample.size());
  const auto [first, last] = std::ranges::equal_range(sample, *target);
  return first != sample.begin() && target - first < last - target ? *target - 1 : *target;
}

/// Lomuto's scheme, with no branch on the keys. Returns how many do not exceed `bound`.
template <class Key>
std::size_t partition(std::span<Key> keys, Key bound) {
  Key* boundary = keys.data();
#pragma GCC unroll 4
  for (Key& each : keys) {
    const Key key = each;
    each = *boundary;
    *boundary = key;
    boundary += key <= bound;
  }
  return static_cast<std::size_t>(boundary - keys.data());
}

/// The keys of `runs`, taken end to end, from `offset` to the end of that run.
template <class Key>
std::span<Key> run_at(const std::vector<std::span<Key>>& runs, std::size_t offset) {
  auto run = runs.begin();
  for (; offset >= run->size(); ++run) offset -= run->size();
  return run->subspan(offset);
}

/// Each core partitions a block. Then the high keys that lie before the overall boundary change
/// places with the low keys after it, of which there are just as many.
template <class Key>
std::size_t parallel_partition(context& ctx, std::span<Key> keys, Key bound) {
  const std::size_t blocks = ctx.cores();
  const auto start = [&](std::size_t block) { return keys.size() * block / blocks; };
  std::vector<std::size_t> lows(blocks);
  ctx.split(blocks, [&](std::size_t block, context& /*part*/) {
    lows[block] = partition(keys.subspan(start(block), start(block + 1) - start(block)), bound);
  });
  std::size_t boundary = 0;
  for (const std::size_t count : lows) boundary += count;

  std::vector<std::span<Key>> high_too_early;
  std::vector<std::span<Key>> low_too_late;
  std::size_t misplaced = 0;
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t middle = start(block) + lows[block];
    if (const std::size_t end = std::min(start(block + 1), boundary); middle < end) {
      high_too_early.push_back(keys.subspan(middle, end - middle));
      misplaced += end - middle;
    }
    if (const std::size_t begin = std::max(start(block), boundary); begin < middle) {
      low_too_late.push_back(keys.subspan(begin, middle - begin));
    }
  }
  ctx.parallel_for(misplaced, [&](std::size_t begin, std::size_t end) {
    while (begin < end) {
      const std::span<Key> high = run_at(high_too_early, begin);
      const std::span<Key> low = run_at(low_too_late, begin);
      const std::size_t count = std::min({high.size(), low.size(), end - begin});
      std::ranges::swap_ranges(high.first(count), low);
      begin += count;
    }
  });
  return boundary;
}

}  // namespace

template <class Key>
void split_sort(context& ctx, std::span<Key> keys) {
  const std::size_t low_cores = ctx.cores() / 2;
  const double fraction = static_cast<double>(low_cores) / static_cast<double>(ctx.cores());
  const std::size_t boundary = parallel_partition(ctx, keys, choose_bound<Key>(keys, fraction));
  const std::array sides{keys.first(boundary), keys.subspan(boundary)};
  // Each side has fewer cores than the whole, so the recursion ends however bad the bound is.
  ctx.split_weighted({static_cast<double>(sides[0].size()), static_cast<double>(sides[1].size())},
                     [&](std::size_t side, context& /*part*/) { sort(sides[side]); });
}

template void split_sort(context&, std::span<std::int32_t>);
template void split_sort(context&, std::span<std::int64_t>);

}  // namespace ec::lib::detail
