// A body is a generic lambda, and is called in one of three domains: with single numbers, with
// packs of them for SIMD, or with symbols that record a graph. `lifted` gives each the operators of
// a number, with C++'s own promotions and conversions, so that all three mean the same.
#pragma once

#include <concepts>
#include <ec/detail/graph/operations.hpp>
#include <ec/errors.hpp>
#include <limits>
#include <utility>

namespace ec::detail::graph {

/// The domain of plain numbers.
struct scalars {};

/// One number at a time. Unlike a plain one it never traps, and unlike a pack or a symbol it can be
/// branched on.
struct singles {
  template <class T>
  using storage = T;

  template <class T>
  static T broadcast(T value) {
    return value;
  }
  template <op Code, class T>
  static result_of<Code, T> apply(T a, T b) {
    return compute<Code>(a, b);
  }
  template <class T>
  static T fuse(T a, T b, T c) {
    return std::fma(a, b, c);
  }
};

template <class Domain>
concept has_lanes = !std::same_as<Domain, scalars> && !std::same_as<Domain, singles>;

/// A body has asked for the number in a pack or a symbol, so it can take only one at a time.
class EC_API needs_scalars : public declined {
 public:
  using declined::declined;
};

[[noreturn]] EC_API void cannot_lower(bool is_condition);

template <class T, class Domain>
struct lifted;

template <class T>
using single = lifted<T, singles>;

template <class T>
struct number_traits {
  using plain = T;
  using domain = scalars;
};

template <class T, class Domain>
struct number_traits<lifted<T, Domain>> {
  using plain = T;
  using domain = Domain;
};

template <class T>
using plain_t = typename number_traits<T>::plain;

template <class T>
concept number = std::is_arithmetic_v<plain_t<T>> && sizeof(plain_t<T>) <= 8;

template <class T>
concept lifted_number = !std::same_as<plain_t<T>, T>;

template <class T>
concept in_lanes = has_lanes<typename number_traits<T>::domain>;

/// A plain number is the same for every lane, so it can join any domain; and so can a single one.
template <class... Domains>
struct join {
  using type = scalars;
};

template <class First, class... Rest>
struct join<First, Rest...> {
  using rest = typename join<Rest...>::type;
  using type = std::conditional_t<has_lanes<First> || std::same_as<rest, scalars>, First, rest>;
};

template <class... Numbers>
using domain_of_numbers = typename join<typename number_traits<Numbers>::domain...>::type;

/// `static_cast<To>`, into `Domain`.
template <class To, class Domain, number From>
auto to(const From& value) {
  if constexpr (std::same_as<Domain, scalars>) {
    return static_cast<To>(value);
  } else if constexpr (!has_lanes<Domain> || !in_lanes<From>) {
    return lifted<To, Domain>::of(Domain::broadcast(static_cast<To>(value)));
  } else if constexpr (std::same_as<plain_t<From>, To>) {
    return value;
  } else if constexpr (std::same_as<To, bool>) {
    return value != 0;
  } else {
    return lifted<To, Domain>::of(Domain::template convert<To, plain_t<From>>(value.held));
  }
}

template <class To, number From>
auto cast_to(const From& value) {
  return to<To, domain_of_numbers<From>>(value);
}

template <op Code, class T, number A, number B>
auto apply_as(const A& a, const B& b) {
  using domain = domain_of_numbers<A, B>;
  if constexpr (std::same_as<domain, scalars>) {
    return compute<Code>(static_cast<T>(a), static_cast<T>(b));
  } else {
    return lifted<result_of<Code, T>, domain>::of(
        domain::template apply<Code, T>(to<T, domain>(a).held, to<T, domain>(b).held));
  }
}

/// `condition ? a : b`, with both evaluated.
template <number Condition, number A, number B>
auto choose(const Condition& condition, const A& a, const B& b) {
  using type = std::common_type_t<plain_t<A>, plain_t<B>>;
  using domain = domain_of_numbers<Condition, A, B>;
  if constexpr (!in_lanes<Condition>) {
    return condition ? to<type, domain>(a) : to<type, domain>(b);
  } else {
    return lifted<type, domain>::of(domain::template choose<type>(
        cast_to<bool>(condition).held, to<type, domain>(a).held, to<type, domain>(b).held));
  }
}

template <op Code, number A, number B>
auto apply_operator(const A& a, const B& b) {
  using left = plain_t<A>;
  using right =
      std::conditional_t<Code == op::shift_left || Code == op::shift_right, left, plain_t<B>>;
  using type = decltype(left{} + right{});
  static_assert(!needs_integers(Code) || std::integral<type>,
                "%, &, |, ^, << and >> take integers");
  if constexpr ((Code == op::divide || Code == op::remainder) && std::integral<type>) {
    // A lane that `filter` or `select` will discard must not trap.
    const auto divisor = cast_to<type>(b);
    const auto overflows = std::is_signed_v<type> && divisor == static_cast<type>(-1) &&
                           cast_to<type>(a) == std::numeric_limits<type>::min();
    return apply_as<Code, type>(a, choose(divisor == 0 || overflows, type{1}, divisor));
  } else {
    return apply_as<Code, type>(a, b);
  }
}

// Operands go by value, so that a lambda can name a local constant without capturing it.
template <class A, class B>
concept operands = number<A> && number<B> && (lifted_number<A> || lifted_number<B>);

#define EC_DETAIL_OPERATOR(name, sign)     \
  template <class A, class B>              \
    requires operands<A, B>                \
  auto operator sign(A a, B b) {           \
    return apply_operator<op::name>(a, b); \
  }
EC_DETAIL_OPERATORS(EC_DETAIL_OPERATOR)
#undef EC_DETAIL_OPERATOR

template <class A, class B>
  requires operands<A, B>
auto operator>(A a, B b) {
  return b < a;
}

template <class A, class B>
  requires operands<A, B>
auto operator>=(A a, B b) {
  return b <= a;
}

// Single numbers keep the short cuts of C++, which a body that branches may rely on.
template <number A, number B>
  requires(in_lanes<A> || in_lanes<B>)
auto operator&&(A a, B b) {
  return apply_as<op::bit_and, bool>(a, b);
}

template <number A, number B>
  requires(in_lanes<A> || in_lanes<B>)
auto operator||(A a, B b) {
  return apply_as<op::bit_or, bool>(a, b);
}

template <class T, class Domain>
struct lifted {
  using storage = typename Domain::template storage<T>;

  storage held;

  /// For `decltype(x){2}`.
  template <number From = T>
  explicit lifted(const From& value = {}) : held(to<T, Domain>(value).held) {}

  static lifted of(const storage& made) { return lifted(made, nullptr); }

  template <number From>
    requires(!std::same_as<From, lifted>)
  lifted& operator=(From value) {
    held = to<T, Domain>(value).held;
    return *this;
  }

#define EC_DETAIL_ASSIGNMENT(name, sign)                   \
  template <number Other>                                  \
  lifted& operator sign##=(const Other & other) {          \
    return *this = apply_operator<op::name>(*this, other); \
  }
  EC_DETAIL_ARITHMETIC(EC_DETAIL_ASSIGNMENT)
  EC_DETAIL_INTEGER_ARITHMETIC(EC_DETAIL_ASSIGNMENT)
#undef EC_DETAIL_ASSIGNMENT

  lifted& operator++() { return *this += 1; }
  lifted& operator--() { return *this -= 1; }
  lifted operator++(int) { return std::exchange(*this, lifted(*this + 1)); }
  lifted operator--(int) { return std::exchange(*this, lifted(*this - 1)); }

  auto operator+() const { return cast_to<decltype(+T{})>(*this); }
  auto operator-() const { return apply_as<op::negate, decltype(+T{})>(*this, *this); }
  auto operator~() const { return *this ^ ~decltype(+T{}){0}; }
  auto operator!() const { return apply_as<op::bit_xor, bool>(*this, true); }

  /// So that a body with an `if`, or a call of a plain function, still compiles. No control flow
  /// can depend on a lane, so that fails at the first elements or not at all.
  operator T() const {
    if constexpr (has_lanes<Domain>) {
      cannot_lower(std::same_as<T, bool>);
    } else {
      return held;
    }
  }

 private:
  lifted(const storage& made, std::nullptr_t /*tag*/) : held(made) {}
};

}  // namespace ec::detail::graph

template <class T, class Domain>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): it is meant to be specialised.
struct std::numeric_limits<ec::detail::graph::lifted<T, Domain>> : std::numeric_limits<T> {};
