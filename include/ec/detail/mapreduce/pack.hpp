// The domain in which a number is that of sixteen elements at once.
#pragma once

#include <ec/detail/graph/vector_maths.hpp>
#include <ec/detail/mapreduce/structure.hpp>
#include <ec/detail/mapreduce/targets.hpp>

namespace ec::detail::mapreduce {

/// The same for every type and target, so that all of them add in the same order.
inline constexpr std::size_t pack_size = maths_lanes;

template <std::size_t Bytes, bool Signed = true>
using integer_of = std::tuple_element_t<
    Bytes == 8 ? 3 : Bytes / 2,
    std::conditional_t<Signed, std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t>,
                       std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>>;

template <class T, std::size_t Count>
struct vector_of {
  // NOLINTBEGIN(modernize-use-using): g++ drops the attributes from an alias in a template.
  typedef T type __attribute__((vector_size(Count * sizeof(T))));
  typedef T in_memory __attribute__((vector_size(Count * sizeof(T)), aligned(1), may_alias));
  // NOLINTEND(modernize-use-using)
};

#define EC_DETAIL_EACH_PART(index, count) \
  _Pragma("GCC unroll 16") for (std::size_t index = 0; index < (count); ++index)

/// A pack in registers of so many bytes. A `bool` is 32 bits, all set or all clear.
template <class T, std::size_t Bytes>
struct registers {
  using lane = std::conditional_t<std::same_as<T, bool>, std::int32_t, T>;
  static constexpr std::size_t width =
      Bytes / sizeof(lane) < pack_size ? Bytes / sizeof(lane) : pack_size;
  static constexpr std::size_t count = pack_size / width;
  using vector = typename vector_of<lane, width>::type;
  using in_memory = typename vector_of<lane, width>::in_memory;

  vector part[count];

  registers() = default;
  // Not trivial, so that a function that is not inlined gets it by reference, on any target.
  registers(const registers& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  registers& operator=(const registers& other) {
    EC_DETAIL_EACH_PART(p, count) part[p] = other.part[p];
    return *this;
  }
};

/// A pack in memory, where its lanes can be indexed.
template <class T>
struct spilled : leaf_tag {
  std::conditional_t<std::same_as<T, bool>, std::int32_t, T> lanes[pack_size];

  T operator[](std::size_t lane) const { return static_cast<T>(lanes[lane]); }
};

template <cpu_level Target>
struct packs {
  static constexpr cpu_level level = Target;
  using machine = instructions<Target>;
  template <class T>
  using storage = registers<T, machine::bytes>;

  /// Lane i is `make(i)`.
  template <class T, class Make>
  static storage<T> generate(const Make& make) {
    storage<T> out;
    [&]<std::size_t... At>(std::index_sequence<At...>) {
      EC_DETAIL_EACH_PART(p, out.count)
      machine::assemble(out.part[p], as_lane<T>(make((p * out.width) + At))...);
    }(std::make_index_sequence<storage<T>::width>());
    return out;
  }

  template <class T>
  static storage<T> broadcast(T value) {
    storage<T> out;
    EC_DETAIL_EACH_PART(p, out.count) machine::spread(out.part[p], as_lane(value));
    return out;
  }

  template <class T>
  static storage<T> load(const typename storage<T>::lane* from) {
    using in_memory = typename storage<T>::in_memory;
    storage<T> out;
    EC_DETAIL_EACH_PART(p, out.count) out.part[p] = reinterpret_cast<const in_memory*>(from)[p];
    return out;
  }

  template <class T>
  static void store(const storage<T>& values, typename storage<T>::lane* into) {
    using in_memory = typename storage<T>::in_memory;
    EC_DETAIL_EACH_PART(p, values.count) reinterpret_cast<in_memory*>(into)[p] = values.part[p];
  }

  template <class T>
  static spilled<T> spill(const storage<T>& values) {
    spilled<T> out;
    store<T>(values, out.lanes);
    asm("" : "+m"(out));  // Loading a lane is quicker than extracting it.
    return out;
  }

  /// Bit i is lane i.
  static unsigned bits_of(const storage<bool>& mask) {
    unsigned bits = 0;
    EC_DETAIL_EACH_PART(p, mask.count) bits |= machine::bits_of(mask.part[p]) << (p * mask.width);
    return bits;
  }

  template <class To, class From>
  static storage<To> convert(const storage<From>& values) {
    if constexpr (std::same_as<From, bool>) {
      storage<std::int32_t> ones;
      EC_DETAIL_EACH_PART(p, ones.count) ones.part[p] = values.part[p] & 1;
      return convert<To, std::int32_t>(ones);
    } else if constexpr (sizeof(To) > 2 * sizeof(From) ||
                         (sizeof(From) == 2 && std::floating_point<To>)) {
      // g++ has instructions only for steps that double or halve the size.
      using wider = integer_of<2 * sizeof(From), std::is_signed_v<From> || sizeof(From) == 2>;
      return convert<To, wider>(resize<wider, From>(values));
    } else if constexpr (sizeof(From) > 2 * sizeof(To) ||
                         (sizeof(To) == 2 && std::floating_point<From>)) {
      using narrower = integer_of<std::floating_point<From> ? 4 : sizeof(From) / 2>;
      return convert<To, narrower>(resize<narrower, From>(values));
    } else {
      return resize<To, From>(values);
    }
  }

  template <op Code, class T>
  static storage<result_of<Code, T>> apply(const storage<T>& a, const storage<T>& b) {
    if constexpr (is_comparison(Code)) {
      using mask = integer_of<sizeof(T)>;
      storage<mask> holds;
      EC_DETAIL_EACH_PART(p, a.count)
      machine::template compare<Code>(a.part[p], b.part[p], holds.part[p]);
      return resize<bool, mask>(holds);
    } else if constexpr (is_approximate(Code) && storage<T>::count == 1) {
      const auto& all = vector_maths[static_cast<std::size_t>(Target)]->in_a_register;
      storage<T> out;
      machine::call(all[static_cast<std::size_t>(Code) - static_cast<std::size_t>(op::pow)],
                    a.part[0], b.part[0], out.part[0]);
      return out;
    } else if constexpr (is_function(Code) && Code != op::sqrt && Code != op::fabs) {
      spilled<T> left;
      store<T>(a, left.lanes);
      if constexpr (is_unary(Code)) {
        maths_at<T>(Target)[Code](left.lanes, nullptr);
      } else {
        maths_at<T>(Target)[Code](left.lanes, spill<T>(b).lanes);
      }
      return load<T>(left.lanes);
    } else {
      storage<T> out;
      EC_DETAIL_EACH_PART(p, a.count) apply_to_part<Code, T>(a.part[p], b.part[p], out.part[p]);
      return out;
    }
  }

  template <class T>
  static storage<T> fuse(const storage<T>& a, const storage<T>& b, const storage<T>& c) {
    if constexpr (Target == cpu_level::avx512) {
      storage<T> out = c;
      EC_DETAIL_EACH_PART(p, a.count) machine::fuse_into(a.part[p], b.part[p], out.part[p]);
      return out;
    } else {
      spilled<T> left = spill<T>(a);
      maths_at<T>(Target).fuse(left.lanes, spill<T>(b).lanes, spill<T>(c).lanes);
      return load<T>(left.lanes);
    }
  }

  template <class T>
  static storage<T> choose(const storage<bool>& condition, const storage<T>& a,
                           const storage<T>& b) {
    if constexpr (sizeof(typename storage<T>::lane) < 4) {
      return convert<T, int>(choose<int>(condition, convert<int, T>(a), convert<int, T>(b)));
    } else {
      const auto mask = resize<integer_of<sizeof(typename storage<T>::lane)>, bool>(condition);
      storage<T> out;
      EC_DETAIL_EACH_PART(p, a.count)
      machine::blend(mask.part[p], a.part[p], b.part[p], out.part[p]);
      return out;
    }
  }

 private:
  template <class T>
  static auto as_lane(T value) {
    if constexpr (std::same_as<T, bool>) {
      return -std::int32_t{value};
    } else {
      return value;
    }
  }

  template <op Code, class T, class Vector>
  static void apply_to_part(const Vector& a, [[maybe_unused]] const Vector& b, Vector& out) {
    using bit_lane = integer_of<sizeof a[0], false>;
    using bits = typename vector_of<bit_lane, sizeof a / sizeof a[0]>::type;
    using exact = std::conditional_t<std::integral<T> && wraps(Code), bits, Vector>;
#define EC_DETAIL_OPERATOR(name, sign) \
  if constexpr (Code == op::name) out = Vector(exact(a) sign exact(b));
    EC_DETAIL_ARITHMETIC(EC_DETAIL_OPERATOR)
    EC_DETAIL_INTEGER_ARITHMETIC(EC_DETAIL_OPERATOR)
#undef EC_DETAIL_OPERATOR
    if constexpr (Code == op::negate) out = Vector(-exact(a));
    if constexpr (Code == op::fabs) out = Vector(bits(a) & (~bit_lane{0} >> 1));
    if constexpr (Code == op::sqrt) machine::root(a, out);
  }

  /// Converts between lanes whose sizes differ by no more than two times.
  template <class To, class From>
  static storage<To> resize(const storage<From>& in) {
    using from = storage<From>;
    using made = storage<To>;
    using whole = typename made::vector;
    made out;
    [&]<std::size_t... At>(std::index_sequence<At...>) {
      EC_DETAIL_EACH_PART(p, made::count) {
        if constexpr (made::width == from::width) {
          out.part[p] = __builtin_convertvector(in.part[p], whole);
        } else if constexpr (made::width < from::width) {
          using doubled = typename vector_of<typename made::lane, from::width>::type;
          const doubled both = __builtin_convertvector(in.part[p / 2], doubled);
          out.part[p] = reinterpret_cast<const typename made::in_memory*>(&both)[p % 2];
        } else {
          using half = typename vector_of<typename made::lane, from::width>::type;
          const half low = __builtin_convertvector(in.part[2 * p], half);
          const half high = __builtin_convertvector(in.part[(2 * p) + 1], half);
          out.part[p] = __builtin_shufflevector(low, high, At...);
        }
      }
    }(std::make_index_sequence<made::width>());
    return out;
  }
};

#undef EC_DETAIL_EACH_PART

template <class Domain>
inline constexpr bool is_pack_domain = false;
template <cpu_level Target>
inline constexpr bool is_pack_domain<packs<Target>> = true;

}  // namespace ec::detail::mapreduce
