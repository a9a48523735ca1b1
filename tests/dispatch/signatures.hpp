// Bundles of every shape that C++ allows. Most variants return a name, to show which one ran.
#pragma once

#include <array>
#include <cstdint>
#include <ec/bundle.hpp>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#define EXPORTED_BUNDLE(size) \
  EC_BUNDLE                   \
  EC_METRIC(size)

namespace shapes::inline v1 {

struct node {
  int n;
};

/// Can be neither copied nor moved.
struct pinned {
  explicit pinned(int v) : value(v) {}
  pinned(pinned&&) = delete;
  int value;
};

EC_BUNDLE
std::string overloaded(int n);
EC_BUNDLE
std::string overloaded(double x);
EC_BUNDLE
std::string overloaded(const std::string& text);

EXPORTED_BUNDLE(n)
int with_default(int n, int scale = 10);

EC_BUNDLE
int& element(std::vector<int>& v, std::size_t index);

EC_BUNDLE
std::unique_ptr<int> pass_through(std::unique_ptr<int> p);

EC_BUNDLE
std::string consume(std::string&& text);

EC_BUNDLE
pinned make_pinned(int n);

EC_BUNDLE
int never_throws(int n) noexcept;

EC_BUNDLE
auto awkward(int (*callback)(int), const int (&three)[3], const int* const, bool) -> int (*)(int);

EC_BUNDLE
int restricted(const int* __restrict p, volatile int* __restrict sink);

EC_BUNDLE
void no_arguments();

EC_BUNDLE
std::string guarded(const node* p);

EC_BUNDLE
std::string local_names(std::size_t n, double x, const std::string& text);

EC_BUNDLE
std::string conditional_compilation();

EC_BUNDLE
std::string generic(std::span<const float> v);
EC_BUNDLE
std::string generic(std::span<const std::int64_t> v);
EC_BUNDLE
std::string generic(const std::array<char, 3>& v);

template <class T>
EC_VARIANT(generic)
std::string generic_any(std::span<const T> /*v*/) { return "any " + std::to_string(sizeof(T)); }

template <class T>
  requires std::is_floating_point_v<T>
EC_VARIANT(generic)
EC_REQUIRES(std::is_same_v<T, float>, v.size() * sizeof(T) >= 16)
std::string generic_real([[maybe_unused]] std::span<const T> v) { return "real"; }

template <class T, std::size_t N>
EC_VARIANT(generic)
EC_REQUIRES(v[N - 1] == 0)
std::string generic_terminated([[maybe_unused]] const std::array<T, N>& v) {
  return "terminated " + std::to_string(N);
}

EC_VARIANT(generic)
inline std::string generic_chars(const std::array<char, 3>& /*v*/) { return "chars"; }

}  // namespace shapes::inline v1

extern "C" EC_BUNDLE
int c_bundle(int n);

namespace helpers {
inline bool is_even(std::size_t n) { return n % 2 == 0; }
constexpr int lucky = 7;
}  // namespace helpers
