// Complex numbers of any domain. `std::complex` is taken wherever one of these is, and is known by
// its members, since its header is slow to compile.
#pragma once

#include <ec/detail/graph/functions.hpp>

namespace ec::detail::graph {

template <class T>
concept complex_like = requires(const T& z) {
  typename T::value_type;
  requires number<std::remove_cvref_t<decltype(z.real())>> &&
               number<std::remove_cvref_t<decltype(z.imag())>>;
  requires sizeof(T) == 2 * sizeof(typename T::value_type);
};

template <number Part>
struct complex_of {
  using value_type = Part;

  Part re;
  Part im;

  [[nodiscard]] Part real() const { return re; }
  [[nodiscard]] Part imag() const { return im; }

  /// For a body that takes a `std::complex` by name.
  template <complex_like Other>
    requires std::floating_point<typename Other::value_type> && (!std::is_aggregate_v<Other>)
  operator Other() const {
    return {static_cast<typename Other::value_type>(re),
            static_cast<typename Other::value_type>(im)};
  }

  template <complex_like Other>
    requires(!std::same_as<Other, complex_of>)
  complex_of& operator=(const Other& z) {
    re = z.real(), im = z.imag();
    return *this;
  }
#define EC_DETAIL_ASSIGNMENT(name, sign)              \
  template <class Other>                              \
  complex_of& operator sign##=(const Other & other) { \
    return *this = *this sign other;                  \
  }
  EC_DETAIL_ARITHMETIC(EC_DETAIL_ASSIGNMENT)
#undef EC_DETAIL_ASSIGNMENT
};

namespace functions {

template <number Real, number Imaginary>
auto complex(Real re, Imaginary im) {
  using domain = domain_of_numbers<Real, Imaginary>;
  using type = decltype(plain_t<Real>{} + plain_t<Imaginary>{});
  return complex_of<decltype(to<type, domain>(re))>{to<type, domain>(re), to<type, domain>(im)};
}

template <complex_like Z>
auto conj(const Z& z) {
  return functions::complex(z.real(), -z.imag());
}

/// The square of `abs`.
template <complex_like Z>
auto norm(const Z& z) {
  return (z.real() * z.real()) + (z.imag() * z.imag());
}

/// It overflows only if its result does.
template <complex_like Z>
auto abs(const Z& z) {
  const auto x = functions::fabs(z.real());
  const auto y = functions::fabs(z.imag());
  const auto most = choose(x < y, y, x);
  const auto least = choose(x < y, x, y);
  const auto ratio = choose(least == most, 1, least / most);
  return most * functions::sqrt(1 + (ratio * ratio));
}

template <complex_like Z>
auto arg(const Z& z) {
  return functions::atan2(z.imag(), z.real());
}

template <number Length, number Angle>
auto polar(Length length, Angle angle) {
  return functions::complex(length * functions::cos(angle), length * functions::sin(angle));
}

template <complex_like Z>
auto exp(const Z& z) {
  return functions::polar(functions::exp(z.real()), z.imag());
}

template <complex_like Z>
auto log(const Z& z) {
  return functions::complex(functions::log(functions::abs(z)), functions::arg(z));
}

}  // namespace functions

template <class T>
inline constexpr bool is_own_complex = false;
template <class Part>
inline constexpr bool is_own_complex<complex_of<Part>> = true;

/// Not two that `std::complex` has operators for.
template <class A, class B>
concept complex_operands =
    (complex_like<A> || complex_like<B>) && (complex_like<A> || number<A>) &&
    (complex_like<B> || number<B>) &&
    (is_own_complex<A> || is_own_complex<B> || lifted_number<A> || lifted_number<B>);

template <class Part>
auto operator-(const complex_of<Part>& z) {
  return functions::complex(-z.re, -z.im);
}

template <class A, class B>
  requires complex_operands<A, B>
auto operator+(A a, B b) {
  if constexpr (number<A>) {
    return b + a;
  } else if constexpr (number<B>) {
    return functions::complex(a.real() + b, a.imag());
  } else {
    return functions::complex(a.real() + b.real(), a.imag() + b.imag());
  }
}

template <class A, class B>
  requires complex_operands<A, B>
auto operator-(A a, B b) {
  if constexpr (number<A>) {
    return functions::complex(a - b.real(), -b.imag());
  } else if constexpr (number<B>) {
    return functions::complex(a.real() - b, a.imag());
  } else {
    return functions::complex(a.real() - b.real(), a.imag() - b.imag());
  }
}

template <class A, class B>
  requires complex_operands<A, B>
auto operator*(A a, B b) {
  if constexpr (number<A>) {
    return b * a;
  } else if constexpr (number<B>) {
    return functions::complex(a.real() * b, a.imag() * b);
  } else {
    return functions::complex((a.real() * b.real()) - (a.imag() * b.imag()),
                              (a.real() * b.imag()) + (a.imag() * b.real()));
  }
}

template <class A, class B>
  requires complex_operands<A, B>
auto operator/(A a, B b) {
  if constexpr (number<B>) {
    return functions::complex(a.real() / b, a.imag() / b);
  } else {
    // Scaled, so that the square neither overflows nor vanishes.
    const auto x = functions::fabs(b.real());
    const auto y = functions::fabs(b.imag());
    const auto most = choose(x < y, y, x);
    const auto unit = functions::complex(b.real() / most, b.imag() / most);
    return a * functions::conj(unit) / functions::norm(unit) / most;
  }
}

template <class A, class B>
  requires complex_operands<A, B> && complex_like<A> && complex_like<B>
auto operator==(const A& a, const B& b) {
  return a.real() == b.real() && a.imag() == b.imag();
}

template <class A, class B>
  requires complex_operands<A, B> && complex_like<A> && complex_like<B>
auto operator!=(const A& a, const B& b) {
  return !(a == b);
}

}  // namespace ec::detail::graph
