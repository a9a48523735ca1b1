// The sorts that divide the keys, and leave the parts to the bundle.
#include <algorithm>
#include <array>
#include <ec/lib/merge.hpp>
#include <ec/lib/partition.hpp>
#include <ec/lib/sort.hpp>
#include <limits>
#include <optional>

#include "variants/common/congruence.hpp"
#include "variants/common/order.hpp"
#include "variants/common/scratch.hpp"
#include "variants/sort/kernels.hpp"

namespace ec::lib::detail {
namespace {

/// A pivot that about `fraction` of the keys are less than.
template <class Key>
Key choose_pivot(std::span<const Key> keys, double fraction) {
  // The split is off by about half the inverse root of the sample's size.
  std::array<Key, 4096> room;
  const auto sample = std::span(room).first(std::min(keys.size() / 128, room.size()));
  std::uint64_t state = keys.size();
  for (Key& each : sample) {
    // Scattered, so that no period in the input lines up with the sample.
    state = next_state(state);
    each = keys[(state >> 16) % keys.size()];
  }
  sort(sample);
  // If the key at the target has duplicates, they all go to whichever side evens things out.
  const auto target =
      sample.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(sample.size()));
  const auto [first, last] = std::ranges::equal_range(sample, *target, comes_before);
  return last != sample.end() && last - target < target - first ? *last : *target;
}

template <class Key>
void sort_both(context& ctx, std::span<Key> keys, std::size_t boundary) {
  const std::array sides{keys.first(boundary), keys.subspan(boundary)};
  ctx.split_weighted({static_cast<double>(sides[0].size()), static_cast<double>(sides[1].size())},
                     [&](std::size_t side, context& /*its_own*/) { sort(sides[side]); });
}

double smaller_half_of(std::size_t cores) {
  const std::size_t half = cores / 2;
  return half == 0 ? 0.5 : static_cast<double>(half) / static_cast<double>(cores);
}

/// Closes up an ascending subsequence at the front, and returns its length. Of two neighbours that
/// are out of order both go to `strays`, which is at most twice as many as need go. If those do not
/// fit, it puts them back and returns nothing.
template <class Key>
std::optional<std::size_t> take_strays(std::span<Key> keys, std::span<Key> strays) {
  constexpr Key lowest = std::numeric_limits<Key>::lowest();
  Key* kept = keys.data();
  Key* stray = strays.data();
  Key last = lowest;
  for (const Key key : keys) {
    if (key >= last) [[likely]] {
      *kept++ = last = key;
      continue;
    }
    if (strays.data() + strays.size() - stray < 2) {
      std::copy(strays.data(), stray, kept);
      return std::nullopt;
    }
    *stray++ = last;
    *stray++ = key;
    last = --kept == keys.data() ? lowest : kept[-1];
  }
  return static_cast<std::size_t>(kept - keys.data());
}

/// From the back, so in place. Between two strays, the kept keys move by one distance.
template <class Key>
void put_back(std::span<Key> keys, std::span<const Key> strays) {
  constexpr std::size_t block = 32 / sizeof(Key);
  Key* const first = keys.data();
  std::size_t kept = keys.size() - strays.size();
  for (std::size_t distance = strays.size(); distance != 0; --distance) {
    const Key stray = strays[distance - 1];
    while (kept >= block && first[kept - block] > stray) {
      kept -= block;
      std::array<Key, block> moved;
      std::copy_n(first + kept, block, moved.data());
      std::copy_n(moved.data(), block, first + kept + distance);
    }
    for (; kept != 0 && first[kept - 1] > stray; --kept) {
      first[kept - 1 + distance] = first[kept - 1];
    }
    first[kept + distance - 1] = stray;
  }
}

template <class Key>
bool sort_if_few_stray(std::span<Key> keys) {
  scratch<Key> room;
  try {
    room = scratch<Key>(keys.size() / 4);
  } catch (const std::bad_alloc&) {
    return false;
  }
  const std::optional<std::size_t> kept = take_strays(keys, room.span());
  if (!kept) return false;
  const std::span<Key> strays = room.span().first(keys.size() - *kept);
  try {
    sort(strays);
  } catch (...) {
    std::ranges::copy(strays, keys.data() + *kept);
    throw;
  }
  put_back<Key>(keys, strays);
  return true;
}

}  // namespace

// Each side has fewer cores than the whole, so the recursion ends however bad the pivot is.
template <class Key>
void parallel_quicksort(context& ctx, std::span<Key> keys) {
  sort_both(ctx, keys, partition(keys, choose_pivot<Key>(keys, smaller_half_of(ctx.cores()))));
}

template <class Key>
void merge_sort(context& ctx, std::span<Key> keys) {
  const auto middle =
      static_cast<std::size_t>(smaller_half_of(ctx.cores()) * static_cast<double>(keys.size()));
  sort_both(ctx, keys, middle);
  try {
    merge(keys.first(middle), keys.subspan(middle), keys);
  } catch (const std::bad_alloc&) {
    std::inplace_merge(keys.data(), keys.data() + middle, keys.data() + keys.size());
  }
}

// If the sample misled, halving still bounds the time by n log n.
template <class Key>
void stray_sort(std::span<Key> keys) {
  context alone;
  if (!sort_if_few_stray(keys)) merge_sort(alone, keys);
}

template void parallel_quicksort(context&, std::span<std::int32_t>);
template void parallel_quicksort(context&, std::span<std::int64_t>);
template void parallel_quicksort(context&, std::span<float>);
template void parallel_quicksort(context&, std::span<double>);
template void merge_sort(context&, std::span<std::int32_t>);
template void merge_sort(context&, std::span<std::int64_t>);
template void stray_sort(std::span<std::int32_t>);
template void stray_sort(std::span<std::int64_t>);

}  // namespace ec::lib::detail
