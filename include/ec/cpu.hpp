// `ec::cpu.avx2` and its kin: true when the CPU has the feature, the operating system has enabled
// it, and no variable hides it. A feature of another architecture is false.
#pragma once

#include <cstdint>
#include <ec/detail/api.hpp>
#include <ec/detail/cpu_features.hpp>

namespace ec {
namespace detail {

enum class cpu_id : std::uint16_t {
#define EC_DETAIL_ID(name, ...) name,
  EC_DETAIL_CPU_FEATURES(EC_DETAIL_ID)
#undef EC_DETAIL_ID
};

/// By `cpu_id`: positive if present, negative if absent, and zero until it is first asked for. It
/// has room to spare, since its size is part of the ABI.
EC_API extern std::int8_t cpu_states[512];
EC_API bool detect_feature(cpu_id feature) noexcept;

}  // namespace detail

class cpu_feature {
 public:
  constexpr explicit cpu_feature(detail::cpu_id id) : id_(id) {}

  operator bool() const noexcept {
    const std::int8_t known =
        __atomic_load_n(&detail::cpu_states[static_cast<unsigned>(id_)], __ATOMIC_RELAXED);
    return known != 0 ? known > 0 : detail::detect_feature(id_);
  }

 private:
  detail::cpu_id id_;
};

struct cpu_features {
#define EC_DETAIL_MEMBER(name, ...) cpu_feature name{detail::cpu_id::name};
  EC_DETAIL_CPU_FEATURES(EC_DETAIL_MEMBER)
#undef EC_DETAIL_MEMBER
};

inline constexpr cpu_features cpu{};

}  // namespace ec
