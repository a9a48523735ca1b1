// Reducers, and a reduction within a body.
//
// A reducer has an `identity<Element, Index>()`, the `operand` that an element at an index
// contributes, and a way to `combine` two of those.
#pragma once

#include <ec/detail/mapreduce/blocks.hpp>
#include <ec/detail/mapreduce/pipeline.hpp>

namespace ec::detail::mapreduce {

template <class T>
inline constexpr bool has_reals = std::floating_point<plain_t<T>>;

template <class... Fields>
auto any_has_reals(std::tuple<Fields&...>) -> std::bool_constant<(has_reals<Fields> || ...)>;

template <structured T>
inline constexpr bool has_reals<T> = decltype(any_has_reals(fields(std::declval<T&>())))::value;

struct summing;

/// Whether this is a floating-point sum.
template <class Reducer, class State>
inline constexpr bool rounds = std::is_base_of_v<summing, Reducer> && has_reals<State>;

/// Where a sum of floats cannot be added in short blocks, as when it is not known which cell the
/// next element goes to, it is kept in a double.
template <class Reducer, class T>
auto cell_for(const T& place) {
  if constexpr (rounds<Reducer, T>) {
    const auto widen = []<class Leaf>(Leaf x) {
      return std::conditional_t<std::floating_point<Leaf>, double, Leaf>{x};
    };
    return map_leaves(widen, place);
  } else {
    return place;
  }
}

template <class Reducer, class State, class Operand, class Kept = std::true_type>
auto accumulate(const Reducer& reducer, State& state, const Operand& operand,
                [[maybe_unused]] const Kept& kept = {}) {
  constexpr bool is_plain = std::same_as<domain_of<State>, scalars>;
  State next = state;
  if constexpr (Reducer::order != freedom::none) {
    // So that an element and a partial result are combined in the same type.
    assign(next, operand);
    if constexpr (is_plain && Reducer::has_captures) {
      assign(next, reducer.combine(lift<singles>(state), lift<singles>(next)));
    } else {
      assign(next, reducer.combine(state, next));
    }
  } else if constexpr (is_plain) {
    assign(next, reducer.combine(state, plainly(operand)));
  } else {
    assign(next, reducer.combine(state, operand));
  }
  if constexpr (always<Kept>) {
    state = next;
  } else {
    each_leaf([&](auto& old, const auto& made) { old = choose(kept, made, old); }, state, next);
  }
}

/// Adds the result of the elements from `first` on to that of those before.
template <class Reducer, class State>
void absorb_into(const Reducer& reducer, State& total, State later,
                 [[maybe_unused]] std::size_t first) {
  if constexpr (Reducer::is_indexed) {
    using index = decltype(later.index);
    if (later.index != static_cast<index>(mr::none)) later.index += static_cast<index>(first);
  }
  if constexpr (Reducer::order != freedom::none) accumulate(reducer, total, later);
}

/// From first to last, in whatever domain the elements and the reducer bring.
template <class Reducer, sequence Sequence>
auto reduce_within(const Reducer& reducer, const Sequence& from) {
  // Narrow, since indices take as many lanes as values do.
  using index = std::uint32_t;
  static_assert(!Sequence::has_scan, "a scan cannot be within a body");
  from.check();
  if (Reducer::is_indexed && from.size() >= ~index{0})
    refuse("a nested argmin or argmax has 2^32 elements or more");

  using element = element_of<Sequence>;
  const auto plain = []<class Leaf>(const Leaf&) { return plain_t<Leaf>{}; };
  const auto initial =
      reducer.template identity<decltype(map_leaves(plain, std::declval<element>())), index>();
  using combined = decltype(reducer.combine(
      initial, reducer.operand(std::declval<element>(), std::size_t{}, index{})));
  using domain = domain_of<combined, std::remove_const_t<decltype(initial)>,
                           decltype(from.pull(std::size_t{}).second)>;

  constexpr bool in_parts = rounds<Reducer, std::remove_const_t<decltype(initial)>>;
  constexpr bool is_ragged = in_lanes<decltype(from.length())>;
  const auto step = [&](const auto& by, auto& so_far, const auto& position) {
    from.push(position, [&](const auto& value, const auto& kept) {
      accumulate(by, so_far, by.operand(value, position, index{}), kept);
    });
  };
  const auto loop = [&](const auto& by) {
    if constexpr (std::same_as<domain, symbols>) {
      return record_in_blocks<in_parts>(lift<domain>(initial), {end_of(from.length())},
                                        is_ragged ? mr::none : from.size(),
                                        [&](auto& so_far, const auto& i) { step(by, so_far, i); });
    } else {
      const auto fold = [&](auto& so_far, std::size_t first, std::size_t last) {
        for (std::size_t i = first; i < last; ++i) step(by, so_far, only(i));
      };
      if constexpr (is_ragged) {
        return in_ragged_blocks<in_parts>(lift<domain>(initial), from.length(), from.size(), fold);
      } else {
        return in_blocks<in_parts>(lift<domain>(initial), 0, from.size(), fold);
      }
    }
  };
  auto state = [&] {
    if constexpr (!has_lanes<domain> && Reducer::is_indexed) {
      auto found = loop(typename Reducer::hasty{});
      if (found.index != ~index{0}) [[likely]]
        return found;
    }
    return loop(reducer);
  }();
  if constexpr (Reducer::is_indexed) {
    const auto wide = choose(state.index == ~index{0}, mr::none, state.index);
    return mr::located<decltype(state.value), std::remove_const_t<decltype(wide)>>{state.value,
                                                                                   wide};
  } else {
    return state;
  }
}

template <class Self, freedom Order = freedom::reorder>
struct reducer {
  static constexpr freedom order = Order;
  static constexpr bool is_indexed = false;
  static constexpr bool has_captures = false;

  template <class Value, class Position, class Index>
  static Value operand(const Value& value, const Position& /*at*/, Index /*type*/) {
    return value;
  }
};

template <class T>
concept reducer_type = requires { T::order; };

/// `Self::start<T>` and `Self::join`, on each field.
template <class Self>
struct fieldwise : reducer<Self> {
  template <class Element, class Index>
  static auto identity() {
    return map_leaves([]<class T>(T) { return Self::template start<T>(); }, Element{});
  }

  template <class A, class B>
  static auto combine(const A& a, const B& b) {
    return map_leaves([](const auto& x, const auto& y) { return Self::join(x, y); }, a, b);
  }
};

struct summing : fieldwise<summing> {
  /// Small integers and conditions add up as `int`.
  template <class T>
  static auto start() {
    return +T{0};
  }
  template <class A, class B>
  static auto join(const A& a, const B& b) {
    return apply_as<op::add, decltype(plain_t<A>{} + plain_t<B>{})>(a, b);
  }
};

template <bool Least>
struct extreme : fieldwise<extreme<Least>> {
  template <class T>
  static T start() {
    using limits = std::numeric_limits<T>;
    if constexpr (limits::has_infinity) return Least ? limits::infinity() : -limits::infinity();
    return Least ? limits::max() : limits::lowest();
  }
  template <class A, class B>
  static auto beats(const A& a, const B& b) {
    using type = decltype(plain_t<A>{} + plain_t<B>{});
    return Least ? apply_as<op::less, type>(a, b) : apply_as<op::less, type>(b, a);
  }
  template <class A, class B>
  static auto join(const A& a, const B& b) {
    return choose(beats(b, a), b, a);
  }
};

template <bool Least, bool BreaksTies = true>
struct locating : reducer<locating<Least, BreaksTies>> {
  static constexpr bool is_indexed = true;
  /// Quicker, and the same on elements in order, unless the best of them equals the identity.
  using hasty = locating<Least, false>;

  template <class Element, class Index>
  static auto identity() {
    if constexpr (is_located<Element>) {
      return identity<decltype(Element::value), Index>();
    } else {
      static_assert(number<Element>, "argmin and argmax compare single numbers");
      return mr::located<Element, Index>{extreme<Least>::template start<Element>(), ~Index{0}};
    }
  }

  template <class Value, class Position, class Index>
  static auto operand(const Value& value, const Position& at, Index /*type*/) {
    return mr::located<Value, decltype(index_at<Index>(at))>{value, index_at<Index>(at)};
  }

  /// A tie goes to the lower index, which makes the order of combining immaterial.
  template <class A, class B>
  static auto combine(const A& a, const B& b) {
    using index = std::make_unsigned_t<plain_t<decltype(a.index)>>;
    const auto wins_tie = b.value == a.value && cast_to<index>(b.index) < cast_to<index>(a.index);
    const auto takes_b = extreme<Least>::beats(b.value, a.value) || (BreaksTies && wins_tie);
    return map_leaves([&](const auto& x, const auto& y) { return choose(takes_b, y, x); }, a, b);
  }
};

/// A user's own.
template <freedom Order, class Initial, class Operator>
struct custom : reducer<custom<Order, Initial, Operator>, Order> {
  static constexpr bool has_captures = true;

  Initial initial;
  Operator function;

  template <class Element, class Index>
  [[nodiscard]] Initial identity() const {
    return initial;
  }

  template <class A, class B>
  auto combine(const A& a, const B& b) const {
    static_assert(std::is_invocable_v<const Operator&, const A&, const B&>,
                  "a reduction's operator must take the result so far, and an element");
    return function(a, b);
  }
};

}  // namespace ec::detail::mapreduce
