// Bundles that are templates. Each variant says which it is.
#pragma once

#include <concepts>
#include <cstdint>
#include <ec/context.hpp>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace forms {

template <class T>
  requires std::is_arithmetic_v<T>
EC_BUNDLE
EC_METRIC(v.size() * sizeof(T))
EC_INSTANCES(pick<float>, pick<double>)
EC_INSTANCES(pick<std::int16_t>) std::string pick(std::span<const T> v, int unused = 0);

template <class T>
EC_VARIANT(pick)
std::string pick_any(std::span<const T> /*v*/, int /*unused*/) { return "any"; }

template <class Element>
EC_VARIANT(pick)
EC_REQUIRES(values.size() * sizeof(Element) >= 64)
std::string pick_long([[maybe_unused]] std::span<const Element> values, int /*unused*/) {
  return "long";
}

template <std::integral T>
EC_VARIANT(pick)
EC_RANK(1)
EC_REQUIRES(v.size() == 3)
std::string pick_integers([[maybe_unused]] std::span<const T> v, int /*unused*/) {
  return "integers";
}

template <class T>
EC_ADAPTER(pick)
auto any_values(std::size_t bytes) { return std::tuple(std::vector<T>(bytes / sizeof(T)), 0); }

/// An overload of the template, which is one too.
template <class T>
EC_BUNDLE
EC_INSTANCES(pick<float>) std::string pick(const T* first, const T* last, bool both);

template <class T>
EC_VARIANT(pick)
std::string pick_range(const T* /*first*/, const T* /*last*/, bool /*both*/) { return "range"; }

/// It has been used by the time that it is defined.
inline std::string pick_none() { return pick<float>({}); }

enum class side : std::uint8_t { left, right };

/// Only their arguments tell its instances apart.
template <int Width, side Side = side::left>
EC_BUNDLE
EC_INSTANCES(shift<4>, shift<8>, shift<8, side::right>) int shift(int n) noexcept;

template <int Bits, side Side>
EC_VARIANT(shift)
int shift_any(int n) { return Side == side::left ? n << Bits : n >> Bits; }

template <int Width, side Side>
EC_VARIANT(shift)
EC_REQUIRES(Width % 8 == 0, n == 0)
int shift_bytes([[maybe_unused]] int n) { return -Width; }

template <int Bits, side Side>
EC_STRATEGY(shift)
const char* steer_shift(int n) { return n == 0 && Side == side::right ? "shift_any" : ""; }

/// The names are against the order of how much they say.
template <class T>
EC_BUNDLE
EC_INSTANCES(kind<char>, kind<int>, kind<float>, kind<long>) char kind(const T* __restrict at);

template <class T>
EC_VARIANT(kind)
char a_anything(const T* __restrict /*at*/) { return 'a'; }

template <std::floating_point T>
EC_VARIANT(kind)
char b_real(const T* __restrict /*at*/) { return 'b'; }

template <class T>
EC_VARIANT(kind)
EC_REQUIRES(sizeof(T) == 1)
char c_byte(const T* __restrict /*at*/) { return 'c'; }

EC_VARIANT(kind)
inline char d_long(const long* /*at*/) { return 'd'; }

// NOLINTBEGIN(performance-unnecessary-value-param): a variant has its bundle's form.
template <class F>
EC_BUNDLE
std::string for_each(std::span<int> v, F f);

template <class F>
EC_VARIANT(for_each)
EC_TARGETS(x86_64_v3) std::string for_each_loop(std::span<int> v, F f) {
  for (int& each : v) f(each);
  return "loop";
}

template <class F>
EC_VARIANT(for_each)
EC_RANK(1)
EC_REQUIRES(v.size() >= 1000, ec::cores(2))
std::string for_each_threads(ec::context& ctx, std::span<int> v, F f) {
  ctx.parallel_for(v.size(), [&](std::size_t begin, std::size_t end) {
    for (int& each : v.subspan(begin, end - begin)) f(each);
  });
  return "threads";
}

template <std::copy_constructible F>
EC_VARIANT(for_each)
EC_RANK(2)
EC_REQUIRES(ec::setting("mood") == "shy")
EC_MAY_DECLINE
std::string for_each_shy(std::span<int> v, F /*f*/) {
  if (v.size() > 1) throw ec::declined();
  return "shy";
}
// NOLINTEND(performance-unnecessary-value-param)

/// The names are against the order of the clauses.
template <class Range>
EC_BUNDLE
std::string by_size(const Range& r);

template <class Range>
EC_VARIANT(by_size)
EC_REQUIRES(r.size() >= 2)
std::string a_pair([[maybe_unused]] const Range& r) { return "pair"; }

template <class Range>
EC_VARIANT(by_size)
EC_REQUIRES(r.size() >= 4)
std::string z_many([[maybe_unused]] const Range& r) { return "many"; }

template <class... Terms>
EC_BUNDLE
long total(std::invocable<long> auto finish, Terms&&... terms);

template <class... Terms>
EC_VARIANT(total)
long total_all(std::invocable<long> auto finish, Terms&&... terms) {
  return finish((0L + ... + std::forward<Terms>(terms)));
}

template <class... Terms>
EC_VARIANT(total)
EC_REQUIRES(sizeof...(Terms) == 0)
long total_none(std::invocable<long> auto /*finish*/, Terms&&... /*terms*/) { return -1; }

}  // namespace forms
