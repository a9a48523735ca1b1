// The CPU features as data. Shared with the bundler, which ranks by the same implications that
// detection enforces.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <ec/cpu.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ec::detail {

enum class architecture : std::uint8_t { x86, arm, both };

struct feature_info {
  cpu_id id;
  std::string_view name;
  /// Names, separated by commas.
  std::string_view foundations;
  std::string_view target_spelling;
  architecture family;
};

/// Indexed by `cpu_id`.
inline constexpr auto cpu_table = std::to_array<feature_info>({
#define EC_X86(name, foundations, spelling, ...) \
  {cpu_id::name, #name, foundations, spelling, architecture::x86},
#define EC_ARM(name, foundations, spelling, ...) \
  {cpu_id::name, #name, foundations, spelling, architecture::arm},
#define EC_BOTH(name, foundations, spelling, ...) \
  {cpu_id::name, #name, foundations, spelling, architecture::both},
    EC_DETAIL_X86_FEATURES(EC_X86) EC_DETAIL_X86_LEVELS(EC_X86) EC_DETAIL_ARM_FEATURES(EC_ARM)
        EC_DETAIL_SHARED_FEATURES(EC_BOTH)
#undef EC_X86
#undef EC_ARM
#undef EC_BOTH
});

/// The feature with this name or target spelling, or null.
constexpr const feature_info* find_feature(std::string_view name) {
  for (const feature_info& feature : cpu_table) {
    if (feature.name == name || feature.target_spelling == name) return &feature;
  }
  return nullptr;
}

/// Whether `test` holds for each in a list of names or spellings, separated by ',' or '+'. It
/// allocates nothing, since a bundle's first call gets here.
template <class Test>
constexpr bool all_features(std::string_view list, const Test& test) {
  while (!list.empty()) {
    const std::size_t end = std::min(list.find_first_of(",+"), list.size());
    if (end > 0 && !test(*find_feature(list.substr(0, end)))) return false;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return true;
}

inline std::vector<feature_info> features_named(std::string_view list) {
  std::vector<feature_info> named;
  all_features(list, [&](const feature_info& each) { return named.push_back(each), true; });
  return named;
}

/// Whether `test` holds for the feature, and for all that it is founded on, which are asked first.
template <class Test>
constexpr bool with_foundations(const feature_info& feature, const Test& test) {
  const auto founded = [&](const feature_info& each) { return with_foundations(each, test); };
  return all_features(feature.foundations, founded) && test(feature);
}

/// The bits of XCR0 for the registers that an x86 feature adds, which the operating system must
/// save.
constexpr std::uint32_t register_states(cpu_id feature) {
  switch (feature) {
    case cpu_id::avx:
    case cpu_id::sha512:
    case cpu_id::sm3:
    case cpu_id::sm4: return 0x6;
    case cpu_id::avx512f: return 0xe6;
    case cpu_id::amx_tile: return 0x60000;
    case cpu_id::apxf: return 0x80000;
    default: return 0;
  }
}

constexpr bool saves_registers(cpu_id feature, std::uint64_t xcr0) {
  return (xcr0 & register_states(feature)) == register_states(feature);
}

/// In bits, for the features of AArch64 that name one.
constexpr std::optional<int> vector_length(cpu_id feature) {
  switch (feature) {
    case cpu_id::sve_128: return 128;
    case cpu_id::sve_256: return 256;
    case cpu_id::sve_512: return 512;
    default: return std::nullopt;
  }
}

/// Whether the CPU has it and the operating system allows it, foundations and EC_DISABLE aside.
bool hardware_has(const feature_info& feature);

/// The CPU's own name for itself.
std::string cpu_model();

}  // namespace ec::detail
