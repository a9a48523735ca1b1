// One level's loops: see graph/maths/vectors.hpp.
#include "graph/maths/vectors.hpp"
#include "mapreduce/levels.hpp"

namespace ec::detail::mapreduce {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members would be shared with other levels.

/// Interleaves the low halves of two vectors, or their high halves.
template <std::size_t Half, class Vector, std::size_t... At>
Vector interleaved(Vector a, Vector b, std::index_sequence<At...> /*lanes*/) {
  constexpr std::size_t lanes = sizeof...(At);
  return __builtin_shufflevector(a, b, ((Half * lanes / 2) + (At / 2) + (At % 2 * lanes))...);
}

template <class T, std::size_t Side>
[[gnu::always_inline]] inline void transpose_square(const T* from, std::size_t from_stride, T* to,
                                                    std::size_t to_stride) {
  using row = vector<T, Side>;
  row rows[Side];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < Side; ++i) rows[i] = load<row>(from + (i * from_stride));
#pragma GCC unroll 4
  for (std::size_t round = 1; round < Side; round *= 2) {
    row next[Side];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Side / 2; ++i) {
      next[2 * i] = interleaved<0>(rows[i], rows[i + (Side / 2)], std::make_index_sequence<Side>());
      next[(2 * i) + 1] =
          interleaved<1>(rows[i], rows[i + (Side / 2)], std::make_index_sequence<Side>());
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Side; ++i) rows[i] = next[i];
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < Side; ++i) store(rows[i], to + (i * to_stride));
}

template <class T, std::size_t Side = (level_bytes / sizeof(T) < 16 ? level_bytes / sizeof(T) : 16)>
void transpose_all(const transposition& what) {
  const auto [size, source, from_stride, rows, columns, target, to_stride] = what;
  const auto* const from = static_cast<const T*>(source);
  auto* const to = static_cast<T*>(target);
  if constexpr (Side * sizeof(T) < 16) {
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j)
        store(load<T>(from + (i * from_stride) + j), to + (j * to_stride) + i);
    }
  } else {
    if (rows < Side || columns < Side) return transpose_all<T, Side / 2>(what);
    // The last square overlaps the one before.
    for (std::size_t top = 0; top < rows; top += Side) {
      const std::size_t i = top + Side <= rows ? top : rows - Side;
      for (std::size_t left = 0; left < columns; left += Side) {
        const std::size_t j = left + Side <= columns ? left : columns - Side;
        // Rows are followed by the next few, and no prefetcher follows so many streams.
        for (std::size_t next = 0; next < Side; ++next) {
          if (rows < columns)
            __builtin_prefetch(from + ((i + rows + next) * from_stride) + j, 0, 2);
          if (from_stride < to_stride)
            __builtin_prefetch(to + ((j + columns + next) * to_stride) + i, 1, 2);
        }
        transpose_square<T, Side>(from + (i * from_stride) + j, from_stride,
                                  to + (j * to_stride) + i, to_stride);
      }
    }
  }
}

void transpose_any(const transposition& what) {
  if (what.size == 1) return transpose_all<std::uint8_t>(what);
  if (what.size == 2) return transpose_all<std::uint16_t>(what);
  what.size == 4 ? transpose_all<std::uint32_t>(what) : transpose_all<std::uint64_t>(what);
}

template <class T, running What>
class scanner {
  static constexpr std::size_t lanes = level_bytes / sizeof(T);
  using numbers = vector<T>;
  using each_lane = std::make_index_sequence<lanes>;

 public:
  static void run(const scan_piece& piece) {
    if (piece.to == nullptr) return total(piece);
    piece.is_exclusive ? scan<true>(piece) : scan<false>(piece);
  }

 private:
  static constexpr bool has_vectors = cpu_level::EC_LEVEL != cpu_level::plain;
  static constexpr T identity = What == running::sum ? T{0}
                                : std::is_floating_point_v<T>
                                    ? T(What == running::least ? __builtin_inf() : -__builtin_inf())
                                : What == running::least ? std::numeric_limits<T>::max()
                                                         : std::numeric_limits<T>::lowest();

  /// The first of equals stays, and a NaN in `b` is passed over.
  template <class Value>
  static Value join(Value a, Value b) {
    if constexpr (What == running::sum) return a + b;
    if constexpr (What == running::least) return b < a ? b : a;
    if constexpr (What == running::greatest) return a < b ? b : a;
  }

  static numbers spread(T value) { return value - numbers{}; }

  /// Lanes move up, and the last of `before` come in.
  template <std::size_t By, std::size_t... At>
  static numbers shifted(numbers before, numbers own, std::index_sequence<At...> /*lanes*/) {
    return __builtin_shufflevector(before, own, (lanes - By + At)...);
  }

  template <std::size_t... At>
  static numbers last_of(numbers own, std::index_sequence<At...> /*lanes*/) {
    return __builtin_shufflevector(own, own, (lanes - 1 + (0 * At))...);
  }

  template <std::size_t By = 1>
  static numbers prefixes(numbers own) {
    if constexpr (By == lanes) {
      return own;
    } else {
      return prefixes<2 * By>(join(shifted<By>(spread(identity), own, each_lane()), own));
    }
  }

  static numbers operands(const T* from) {
    const auto given = load<numbers>(from);
    return What != running::sum && std::is_floating_point_v<T> ? join(spread(identity), given)
                                                               : given;
  }

  static void total(const scan_piece& piece) {
    const auto* from = static_cast<const T*>(piece.from);
    T so_far = load<T>(piece.so_far);
    std::size_t i = 0;
    if constexpr (has_vectors) {
      numbers all = spread(identity);
      for (; i + lanes <= piece.count; i += lanes) all = join(all, load<numbers>(from + i));
      so_far = join(so_far, prefixes(all)[lanes - 1]);
    }
    for (; i < piece.count; ++i) so_far = join(so_far, load<T>(from + i));
    store(so_far, piece.so_far);
  }

  template <bool IsExclusive>
  static void scan(const scan_piece& piece) {
    // Integers need no base of their own, since their sums are exact.
    constexpr bool rounds = What == running::sum && std::is_floating_point_v<T>;
    const auto* from = static_cast<const T*>(piece.from);
    auto* to = static_cast<T*>(piece.to);
    const std::size_t count = piece.count;
    const T base = load<T>(piece.base);
    T so_far = load<T>(piece.so_far);
    std::size_t i = 0;
    if constexpr (has_vectors) {
      numbers carried = spread(so_far);
      for (; i + lanes <= count; i += lanes) {
        const numbers own = prefixes(operands(from + i));
        numbers made = join(carried, own);
        if constexpr (IsExclusive) made = shifted<1>(carried, made, each_lane());
        store(rounds ? base + made : made, to + i);
        carried = join(carried, last_of(own, each_lane()));
      }
      so_far = carried[0];
    }
    for (; i < count; ++i) {
      const T next = join(so_far, load<T>(from + i));
      const T made = IsExclusive ? so_far : next;
      store(rounds ? base + made : made, to + i);
      so_far = next;
    }
    store(so_far, piece.so_far);
  }
};

template <class T, class Sum = T>
void scan_of(const scan_piece& piece) {
  if (piece.what == running::sum) return scanner<Sum, running::sum>::run(piece);
  piece.what == running::least ? scanner<T, running::least>::run(piece)
                               : scanner<T, running::greatest>::run(piece);
}

void scan_any(const scan_piece& piece) {
  switch (piece.type) {
    case graph::kind::i32: return scan_of<std::int32_t, std::uint32_t>(piece);
    case graph::kind::u32: return scan_of<std::uint32_t>(piece);
    case graph::kind::i64: return scan_of<std::int64_t, std::uint64_t>(piece);
    case graph::kind::u64: return scan_of<std::uint64_t>(piece);
    case graph::kind::f32: return scan_of<float>(piece);
    default: return scan_of<double>(piece);
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

constinit const level_kernels EC_JOIN(kernels_, EC_LEVEL){transpose_any, scan_any};

}  // namespace ec::detail::mapreduce
