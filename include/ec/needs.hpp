// Resource clauses that need no back end: `ec::cores(2)` and `ec::resource("dma", 1)`.
// A clause is only a description. The wrapper acquires all of a variant's needs or none, never
// waits for them, and releases them when the variant returns or throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ec/detail/api.hpp>
#include <string_view>

namespace ec {
namespace detail {

class lease;

/// The base of every resource clause, each of which has `bool acquire(lease&) const`.
struct need {
#ifdef __ECBUNDLE__
  // Lets `a || ec::cores(2)` parse, so that ecbundle can explain what is wrong with it.
  explicit operator bool() const;
#endif
};

/// FNV-1a, which the compiler folds for a literal name.
constexpr std::uint32_t name_hash(std::string_view name) {
  std::uint32_t hash = 2166136261U;
#if defined(__clang__) || !defined(__CUDACC__)
#pragma GCC unroll 32
#endif
  for (const char c : name) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

}  // namespace detail

/// As many as there are.
inline constexpr std::size_t all = ~std::size_t{0};

/// A part of the machine that several cores can have in common.
enum class domain : std::uint8_t { machine, package, numa_node, l3_cache, l2_cache };

class cores_need : public detail::need {
 public:
  constexpr cores_need(std::size_t min, std::size_t max) : min_(min), max_(max) {}

  /// The cores must all lie in one `shared` domain, and the threads are bound to it.
  [[nodiscard]] constexpr cores_need sharing(domain shared) const {
    cores_need shaped = *this;
    shaped.shared_ = shared;
    return shaped;
  }

  EC_API bool acquire(detail::lease& into) const;

 private:
  std::size_t min_;
  std::size_t max_;
  domain shared_ = domain::machine;
};

class counted_need : public detail::need {
 public:
  constexpr counted_need(std::string_view name, std::size_t amount)
      : name_(name), amount_(amount), hash_(detail::name_hash(name)) {}

  EC_API bool acquire(detail::lease& into) const;

 private:
  std::string_view name_;
  std::size_t amount_;
  std::uint32_t hash_;
};

/// All unleased cores up to `max`, and at least `min`. The caller's thread counts as one.
constexpr cores_need cores(std::size_t min, std::size_t max = all) { return {min, max}; }

/// `amount` units of a resource declared by `define_resource`. An undeclared one is unavailable.
constexpr counted_need resource(std::string_view name, std::size_t amount = 1) {
  return {name, amount};
}

/// Declares a counted resource, or changes its capacity. Leases already held stand.
EC_API void define_resource(std::string_view name, std::size_t capacity);

}  // namespace ec
