// The same empty work behind each way of dispatching. Each is out of line, in another file than
// its caller and than its wrapper, as a real kernel would be.
#pragma once

#include <cstddef>
#include <ec/bundle.hpp>

// As if it were in another file.
#ifdef __clang__
#define APART gnu::noinline
#else
#define APART gnu::noipa
#endif

namespace callees {

float direct(const float* data, std::size_t n);
float cloned(const float* data, std::size_t n);
float highway(const float* data, std::size_t n);

/// The variants of `cloned`, with CPU clauses alone.
EC_BUNDLE
float by_cpu(const float* data, std::size_t n);

/// Three variants: for n < 16, for n >= 64 with AVX2, and portable.
EC_BUNDLE
float bundled(const float* data, std::size_t n);

/// The same, but with a clause that reads memory, which makes the wrapper a chain of `if`s.
EC_BUNDLE
float chained(const float* data, std::size_t n);

/// The first again, with a metric, for a plan to steer.
EC_BUNDLE
EC_METRIC(n)
float planned(const float* data, std::size_t n);

float planned_a_small(const float* data, std::size_t n);
float planned_b_avx2(const float* data, std::size_t n);
float planned_c_portable(const float* data, std::size_t n);

/// And with a key as well.
EC_BUNDLE
EC_METRIC(n)
EC_PLAN_KEY(data != nullptr)
float keyed(const float* data, std::size_t n);

/// The first again, with a strategy that names the portable variant, and one that names none.
EC_BUNDLE
float steered(const float* data, std::size_t n);
EC_BUNDLE
float unsteered(const float* data, std::size_t n);

/// Its best variant needs only what every caller's flags imply.
EC_BUNDLE
inline float implied(const float* data, std::size_t n);

/// The first again, as a template and as a member.
template <class T>
EC_BUNDLE
EC_INSTANCES(generic<float>) T generic(const T* data, std::size_t n);

template <class T>
EC_VARIANT(generic)
EC_REQUIRES(n < 16)
[[APART]] T generic_a_small(const T* data, [[maybe_unused]] std::size_t n) { return *data; }

template <class T>
EC_VARIANT(generic)
EC_REQUIRES(n >= 64)
[[APART, gnu::target("avx2")]] T generic_b_avx2(const T* data, [[maybe_unused]] std::size_t n) {
  return *data;
}

template <class T>
EC_VARIANT(generic)
[[APART]] T generic_c_portable(const T* data, std::size_t /*n*/) { return *data; }

class object {
 public:
  EC_BUNDLE
  float member(std::size_t n) const;

 private:
  EC_VARIANT(member)
  EC_REQUIRES(n < 16)
  float member_a_small(std::size_t n) const;
  EC_VARIANT(member)
  EC_REQUIRES(n >= 64, ec::cpu.avx2)
  float member_b_avx2(std::size_t n) const;
  EC_VARIANT(member)
  float member_c_portable(std::size_t n) const;

  float value_ = 1;
};

/// Leases one "dma".
EC_BUNDLE
float leasing(const float* data, std::size_t n);

/// Leases two cores, and runs nothing on them.
EC_BUNDLE
float leasing_cores(const float* data, std::size_t n);

}  // namespace callees
