// A bitonic sort, in the form whose comparators all point one way. Keys past the end then act as
// infinities that never move, so any length will do.
#pragma once

#include <bit>
#include <ec/lib/sort.hpp>
#include <ec/opencl.hpp>

#include "variants/sort/keys.hpp"

namespace ec::lib::detail {

inline constexpr const char* bitonic_source = R"(
  // The places that comparator i joins, where runs of `size` are being made and `gap` has fallen
  // from half of that.
  ulong2 places(ulong i, ulong size, ulong gap) {
    const ulong low = 2 * i - (i & (gap - 1));
    return (ulong2)(low, low ^ (2 * gap == size ? size - 1 : gap));
  }

  #define EXCHANGE(keys, at) {                  \
    const KEY a = keys[at.x], b = keys[at.y];   \
    keys[at.x] = min(a, b);                     \
    keys[at.y] = max(a, b);                     \
  }

  kernel void far_step(global KEY* keys, ulong n, ulong size, ulong gap) {
    const ulong2 at = places(get_global_id(0), size, gap);
    if (at.y < n) EXCHANGE(keys, at)
  }

  // All the steps, for runs from `first` to `last`, that stay within a group's keys.
  kernel void near_steps(global KEY* keys, ulong n, ulong first, ulong last, local KEY* tile) {
    const ulong group = get_local_size(0), id = get_local_id(0);
    const ulong start = 2 * group * get_group_id(0);
    for (ulong i = id; i < 2 * group; i += group) tile[i] = start + i < n ? keys[start + i] : TOP;
    for (ulong size = first; size <= last; size *= 2) {
      for (ulong gap = min(size / 2, group); gap != 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const ulong2 at = places(id, size, gap);
        EXCHANGE(tile, at)
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (ulong i = id; i < 2 * group; i += group) if (start + i < n) keys[start + i] = tile[i];
  })";

inline const opencl_program bitonic_on_ints(bitonic_source, "-DKEY=int -DTOP=INT_MAX");
inline const opencl_program bitonic_on_longs(bitonic_source, "-DKEY=long -DTOP=LONG_MAX");

template <class Key>
void bitonic_sort(opencl_device& device, std::span<Key> keys) {
  constexpr std::size_t group_size = 128;
  constexpr std::uint64_t group_keys = 2 * group_size;
  const opencl_program& program = sizeof(Key) == 4 ? bitonic_on_ints : bitonic_on_longs;
  const std::uint64_t n = keys.size();
  const work_size pairs = work_size(std::bit_ceil(n) / 2).in_groups_of(group_size);
  const auto tile = cl::Local(group_keys * sizeof(Key));
  opencl_job job(device);
  const auto [there] = job.map(keys);
  job.launch(program, "near_steps", pairs, there, n, std::uint64_t{2}, group_keys, tile);
  for (std::uint64_t size = 2 * group_keys; size / 2 < n; size *= 2) {
    for (std::uint64_t gap = size / 2; gap >= group_keys; gap /= 2) {
      job.launch(program, "far_step", pairs, there, n, size, gap);
    }
    job.launch(program, "near_steps", pairs, there, n, size, size, tile);
  }
  job.commit();
}

template <class T>
EC_VARIANT(sort)
EC_REQUIRES(values.size() >= 1 << 12, ec::opencl(values.size_bytes()))
EC_RANK(-2)
void sort_opencl(context& ctx, std::span<T> values) {
  with_keys(values, [&](auto keys) { bitonic_sort(ctx.opencl(), keys); });
}

}  // namespace ec::lib::detail
