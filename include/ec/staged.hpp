// What a generator writes its code with. A staged value stands for a number that the kernel will
// have: using one records an instruction. All else is plain C++, and runs while the kernel is made.
// See docs/generators.md.
#pragma once

#include <array>
#include <ec/detail/graph/complex.hpp>
#include <ec/detail/graph/symbol.hpp>
#include <ec/detail/specialize/element.hpp>
#include <tuple>
#include <utility>
#include <vector>

namespace ec::gen {

/// It has the operators, promotions and conversions of a `T`. `value<float> x{}` is zero.
template <class T>
using value = detail::graph::symbol<T>;

using index = value<std::size_t>;

// plain, cast, abs, complex, and the functions of <cmath>.
using namespace detail::graph::functions;

/// `condition ? a : b`. Both are evaluated.
template <detail::graph::number Condition, detail::graph::number A, detail::graph::number B>
auto select(const Condition& condition, const A& a, const B& b) {
  return detail::graph::choose(condition, a, b);
}

/// `a`, unless `b` is less.
template <detail::graph::number A, detail::graph::number B>
auto min(const A& a, const B& b) {
  return gen::select(detail::specialize::less(b, a), b, a);
}

/// `a`, unless `b` is greater.
template <detail::graph::number A, detail::graph::number B>
auto max(const A& a, const B& b) {
  return gen::select(detail::specialize::less(a, b), b, a);
}

/// The compiler knows the range of the result, and uses the narrowest lanes that hold it.
template <detail::graph::number X, detail::graph::number Low, detail::graph::number High>
auto clamp(const X& x, const Low& low, const High& high) {
  return gen::min(gen::max(x, low), high);
}

/// An array that the kernel is given. Indices are not checked.
template <class T>
class span {
 public:
  using value_type = std::remove_const_t<T>;
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8 && !std::is_same_v<value_type, bool>,
                "the elements of an ec::gen::span must be numbers, and not bool or long double");

  span(detail::graph::buffer_id buffer, const index& first, const index& size)
      : buffer_(buffer), first_(first), size_(size) {}

  [[nodiscard]] index size() const { return size_; }

  /// A `const value`, or for a mutable array one that can be assigned to.
  template <detail::graph::number Index>
  std::conditional_t<std::is_const_v<T>, const value<value_type>,
                     detail::specialize::element<value_type>>
  operator[](const Index& at) const {
    static_assert(std::is_integral_v<plain<Index>>, "an index must be an integer");
    return detail::specialize::element<value_type>(buffer_, (first_ + index(at)).held);
  }

  template <detail::graph::number First, detail::graph::number Count>
  [[nodiscard]] span subspan(const First& first, const Count& count) const {
    return {buffer_, first_ + index(first), index(count)};
  }

  template <detail::graph::number First>
  [[nodiscard]] span subspan(const First& first) const {
    return subspan(first, size_ - index(first));
  }

  template <std::same_as<T> Same>
  operator span<const Same>() const {
    return {buffer_, first_, size_};
  }

 private:
  detail::graph::buffer_id buffer_;
  index first_;
  index size_;
};

/// A loop of the kernel, which runs `body(i)` for each i below `count`. No turn may touch what
/// another writes: the innermost such loop is vectorised.
template <detail::graph::number Count, class Body>
void for_each(const Count& count, const Body& body) {
  body(detail::specialize::open_loop(count, true));
  detail::graph::recorder::current().close_loop({});
}

/// A loop whose turns run in order: `state = step(state, i)`. The state is a value, or a tuple or
/// an array of values. Only through it can one turn hand a value to the next, or to what follows.
template <detail::graph::number Count, class State, class Step>
State fold(const Count& count, State state, const Step& step) {
  auto& recording = detail::graph::recorder::current();
  const index turn = detail::specialize::open_loop(count, false);
  detail::specialize::each_value(state,
                                 [&](auto& each) { each.held = recording.carry(each.held); });
  state = step(std::as_const(state), turn);
  std::vector<detail::graph::node_id> values;
  detail::specialize::each_value(state, [&](auto& each) { values.push_back(each.held); });
  recording.close_loop(values);
  auto last = values.begin();
  detail::specialize::each_value(state, [&](auto& each) { each.held = *last++; });
  return state;
}

/// The sum of `term(i)` for each i below `count`, vectorised, and so added up in any order.
/// Floating-point terms are added in blocks, and those in a `double`, so that a long sum does not
/// lose them.
template <detail::graph::number Count, class Term>
auto sum(const Count& count, const Term& term) {
  const auto of_run = [&](const index& first, const auto& length) {
    auto& recording = detail::graph::recorder::current();
    auto total = +term(first + detail::specialize::open_loop(length, true));
    using type = decltype(total);
    total += type::of(recording.carry(type{}.held));
    recording.close_loop({&total.held, 1});
    return total;
  };
  using type = plain<decltype(of_run(index{}, count))>;
  constexpr std::size_t block = 1024;
  if constexpr (std::floating_point<type>) {
    bool may_be_long = true;
    if constexpr (std::integral<Count>) may_be_long = std::cmp_greater(+count, block);
    if (may_be_long) {
      const index all(gen::max(count, 0));
      const auto add = [&](const value<double>& so_far, const index& which) {
        return so_far + of_run(which * block, gen::min(all - (which * block), block));
      };
      return cast<type>(gen::fold((all + (block - 1)) / block, value<double>{}, add));
    }
  }
  return of_run(index{}, count);
}

}  // namespace ec::gen
