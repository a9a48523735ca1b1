// A quicksort in vectors. Parts that fit in the L1 cache go back and forth between two buffers,
// which takes no branch on the keys, until they fit in registers.
#include <ec/lib/sort.hpp>

#include "variants/common/networks.hpp"
#include "variants/sort/block_plan.hpp"
#include "variants/sort/kernels.hpp"
#include "variants/sort/keys.hpp"

#define EC_HIGHWAY_FILE "variants/sort/simd.cpp"
#include <ec/highway_targets.hpp>

#include "variants/partition/sides-inl.hpp"
#include "variants/sort/keys-inl.hpp"
#include "variants/sort/network-inl.hpp"

// Before SSE4, x86 has no minimum or maximum of such integers.
#if EC_LIB_HAS_VECTORS && !(HWY_ARCH_X86 && HWY_TARGET >= HWY_SSSE3)
HWY_BEFORE_NAMESPACE();
namespace ec::lib::detail::HWY_NAMESPACE {
namespace {

/// No key of a part is outside these.
template <class Key>
struct bounds {
  Key least = std::numeric_limits<Key>::min();
  Key most = std::numeric_limits<Key>::max();

  /// From the median of a sample and a lesser key of it. If those are equal, the median may be the
  /// least of all, and must have its equals below the pivot.
  [[nodiscard]] Key pivot_for(Key lesser, Key median) const {
    return lesser == median && median != most ? median + 1 : median;
  }
  [[nodiscard]] bounds below(Key pivot) const { return {least, pivot - 1}; }
  [[nodiscard]] bounds from(Key pivot) const { return {pivot, most}; }
};

template <class Key>
class quicksort {
  using tag = hn::ScalableTag<Key>;
  using vector = hn::Vec<tag>;

  static constexpr std::size_t lanes = hn::MaxLanes(tag());
  static constexpr std::size_t most_rows = vector_registers;
  static constexpr std::size_t block = most_rows * lanes;
  static constexpr std::size_t cached = 8192 / sizeof(Key);

 public:
  /// A vector's worth or more.
  template <class T>
  static HWY_INLINE void sort(std::span<T> values) {
    const std::span keys(reinterpret_cast<Key*>(values.data()), values.size());
    // Longer ones are for sort_strays. Were this quick on them too, learning would be misled.
    if (keys.size() > 64 && keys.size() < least_for_strays &&
        are_in_order<T>(keys.data(), keys.size()))
      return;
    if (keys.size() <= block) return sort_alone<T>(keys);
    quicksort sorter;
    sorter.are_real_ = std::is_floating_point_v<T>;
    const std::size_t depth = 2 * std::bit_width(keys.size());
    if (keys.size() > cached) return sorter.split<T>(keys, {}, depth);
    if constexpr (std::is_floating_point_v<T>) recode<true>(values);
    sorter.sort_in_place(keys, {}, depth);
  }

 private:
  using real = std::conditional_t<sizeof(Key) == 4, float, double>;

  /// One block, with nothing around it that may be touched.
  template <class T>
  static HWY_INLINE void sort_alone(std::span<Key> keys) {
    const tag d;
    alignas(64) Key room[lanes + block];
    Key* const copy = room + lanes;
    const std::size_t last = keys.size() - lanes;
    std::size_t i = 0;
    for (; i < last; i += lanes) {
      vector some = recoded<T, true>(hn::LoadU(d, &keys[i]));
      keep_in_register(some);
      hn::Store(some, d, copy + i);
    }
    hn::Store(recoded<T, true>(hn::Reverse(d, hn::LoadU(d, &keys[last]))), d, copy + i);
    // Up to three keys past a power of two do not repay a network of twice the size.
    const bool is_just_past = i >= 8 * lanes && std::has_single_bit(i) && keys.size() - i <= 3;
    sort_rows<most_rows>(copy, is_just_past ? i : keys.size(), copy, {});
    if (is_just_past) insert_rest(copy, i, keys.size() - i);
    for (i = 0; i < last; i += lanes) {
      vector some = recoded<T, false>(hn::Load(d, copy + i));
      keep_in_register(some);
      hn::StoreU(some, d, &keys[i]);
    }
    hn::StoreU(recoded<T, false>(hn::LoadU(d, copy + last)), d, &keys[last]);
  }

  /// Into the sorted keys before them, which are whole vectors. It spoils the key before those.
  static void insert_rest(Key* keys, std::size_t sorted, std::size_t count) {
    const tag d;
    Key rest[lanes];
    hn::StoreU(hn::Load(d, keys + sorted), d, rest);
    hn::Store(hn::Set(d, std::numeric_limits<Key>::max()), d, keys + sorted);
    keys[-1] = std::numeric_limits<Key>::min();
    for (const Key key : std::span(rest, count)) {
      for (Key* at = keys + sorted + lanes; at != keys;) {
        at -= lanes;
        hn::Store(hn::Max(hn::LoadU(d, at - 1), hn::Min(hn::Load(d, at), hn::Set(d, key))), d, at);
      }
    }
  }

  template <class T = Key>
  static auto less_than(Key pivot) {
    return [limit = hn::Set(tag(), pivot)](vector values) HWY_ATTR {
      const vector keys = recoded<T, true>(values);
      return classified<Key>{keys, hn::Lt(keys, limit)};
    };
  }

  /// Of values of T, which become keys on the way.
  template <class T>
  void split(std::span<Key> keys, bounds<Key> range, std::size_t depth) {
    const Key pivot = pivot_of_sample<T>(keys, range);
    const std::size_t lows = move_to_sides(keys, less_than<T>(pivot));
    sort_in_place(keys.first(lows), range.below(pivot), depth - 1);
    sort_in_place(keys.subspan(lows), range.from(pivot), depth - 1);
  }

  /// After `depth` levels the pivots have been bad, and vqsort, which is never quadratic, takes
  /// over.
  void sort_in_place(std::span<Key> keys, bounds<Key> range, std::size_t depth) {
    end_ = keys.data() + keys.size();
    if (keys.size() <= block) {
      std::ranges::copy(keys, buffers_[0]);
      sort_few(buffers_[0], keys, range);
    } else if (!are_equal(keys.data(), keys.size(), range)) {
      if (keys.size() > cached && depth != 0) return split<Key>(keys, range, depth);
      divide(keys.data(), buffers_[0], buffers_[1], keys, range, depth);
    }
    if (!are_real_) return;
    const tag d;
    const std::size_t whole = keys.size() / lanes * lanes;
    for (std::size_t i = 0; i < whole; i += lanes)
      hn::StoreU(recoded<real, false>(hn::LoadU(d, &keys[i])), d, &keys[i]);
    recode<false>(std::span(reinterpret_cast<real*>(keys.data()), keys.size()).subspan(whole));
  }

  /// From `from` to `out`, by way of `to` and `spare`. Parts end from left to right.
  void divide(const Key* from, Key* to, Key* spare, std::span<Key> out, bounds<Key> range,
              std::size_t depth) {
    do {
      if (are_equal(from, out.size(), range)) return void(std::ranges::fill(out, Key{*from}));
      if (depth-- == 0) {
        std::memmove(out.data(), from, out.size_bytes());
        return vector_sort(out);
      }
      const Key pivot = ninther(from, out.size(), range);
      two_sides<Key> sides(to, out.size());
      sides.finish(from, out.size(), less_than(pivot));
      const auto lows = static_cast<std::size_t>(sides.low_end - to);
      if (lows > block) {
        divide(to, spare, to, out.first(lows), range.below(pivot), depth);
      } else {
        sort_few(to, out.first(lows), range.below(pivot));
      }
      from = to + lows;
      to = std::exchange(spare, to + lows) + lows;
      out = out.subspan(lows);
      range = range.from(pivot);
    } while (out.size() > block);
    sort_few(from, out, range);
  }

  static HWY_INLINE bool are_equal(const Key* keys, std::size_t count, bounds<Key> range) {
    return keys[0] == keys[count - 1] &&
           (range.least == range.most || are_in_order<Key>(keys, count));
  }

  /// Tukey's median of three medians, from places that are spread evenly.
  static Key ninther(const Key* keys, std::size_t count, bounds<Key> range) {
    const auto median = [](Key a, Key b, Key c) {
      return std::max(std::min(a, b), std::min(std::max(a, b), c));
    };
    const std::size_t gap = count / 9;
    const Key* first = keys + (gap / 2);
    const auto third = [&](std::size_t i) {
      return median(first[i * gap], first[(i + 3) * gap], first[(i + 6) * gap]);
    };
    const Key medians[] = {third(0), third(1), third(2)};
    return range.pivot_for(std::ranges::min(medians), median(medians[0], medians[1], medians[2]));
  }

  template <class T>
  Key pivot_of_sample(std::span<Key> keys, bounds<Key> range) {
    Key* const sample = buffers_[0];
    const std::size_t rows =
        std::bit_floor(std::min(std::max(keys.size() / 2048, 64 / lanes), most_rows));
    const std::size_t gap = keys.size() / rows;
    for (std::size_t i = 0; i < rows; ++i)
      hn::Store(recoded<T, true>(hn::LoadU(tag(), &keys[(i * gap) + (gap / 2)])), tag(),
                sample + (i * lanes));
    sort_rows<most_rows>(sample, rows * lanes, sample, range);
    return range.pivot_for(sample[0], sample[rows * lanes / 2]);
  }

  /// A whole block can be read at `from`. It spoils what follows `out`, up to `end_`.
  void sort_few(const Key* from, std::span<Key> out, bounds<Key> range) {
    if (out.empty()) return;
    const bool has_room = end_ - out.data() >= std::ptrdiff_t{block};
    Key* const to = has_room ? out.data() : last_;
    sort_rows<most_rows>(from, out.size(), to, range);
    if (!has_room) std::copy_n(to, out.size(), out.data());
  }

  template <std::size_t Rows>
  static HWY_INLINE void sort_rows(const Key* from, std::size_t count, Key* to, bounds<Key> range) {
    if constexpr (Rows > 2) {
      if (count <= Rows / 2 * lanes) return sort_rows<Rows / 2>(from, count, to, range);
    }
    if constexpr (sizeof(Key) == 8 && HWY_TARGET == HWY_AVX2) {
      // Only doubles have a minimum in one instruction. Keys that are close enough, as those of
      // most parts are, can be moved to the bits of positive normal doubles.
      using bits = std::uint64_t;
      if ((bits(range.most) - bits(range.least)) >> 62 == 0)
        return sort_as<double, Rows>(from, count, to, Key((bits{1} << 52) - bits(range.least)));
    }
    sort_as<Key, Rows>(from, count, to, 0);
  }

  template <class Compared, std::size_t Rows>
  static HWY_NOINLINE void sort_as(const Key* from, std::size_t count, Key* to, Key offset) {
    const tag d;
    const hn::ScalableTag<Compared> compared;
    const auto shift = hn::Set(d, std::is_same_v<Compared, Key> ? 0 : offset);
    const auto top = hn::Set(compared, std::numeric_limits<Compared>::max());
    hn::Vec<decltype(compared)> rows[Rows];
    auto left = hn::Sub(hn::Set(d, static_cast<Key>(count)), hn::Iota(d, 0));
    EC_LIB_UNROLLED
    for (std::size_t i = 0; i < Rows; ++i) {
      rows[i] = hn::BitCast(compared, hn::Add(hn::LoadU(d, from + (i * lanes)), shift));
      if (Rows > 2 && i < Rows / 2) continue;
      const auto is_key = hn::Gt(left, hn::Set(d, static_cast<Key>(i * lanes)));
      rows[i] = hn::IfThenElse(hn::RebindMask(compared, is_key), rows[i], top);
    }
    sort_block(compared, rows);
    EC_LIB_UNROLLED
    for (std::size_t i = 0; i < Rows; ++i)
      hn::StoreU(hn::Sub(hn::BitCast(d, rows[i]), shift), d, to + (i * lanes));
  }

  alignas(64) Key buffers_[2][cached + block];
  alignas(64) Key last_[block];
  /// Of the part that is in the buffers.
  Key* end_;
  bool are_real_;
};

}  // namespace

#define EC_LIB_SORT_OF(T)          \
  EC_HIGHWAY_VARIANT(sort)         \
  EC_REQUIRES(values.size() >= 16) \
  EC_RANK(1)                       \
  void sort_quick(std::span<T> values) { quicksort<key_of<T>>::sort(values); }
EC_LIB_SORT_OF(std::int32_t)
EC_LIB_SORT_OF(std::int64_t)
EC_LIB_SORT_OF(float)
EC_LIB_SORT_OF(double)

}  // namespace ec::lib::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
