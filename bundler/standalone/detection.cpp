#include "bundler/standalone/detection.hpp"

#include <fmt/format.h>

#include "bundler/read/features.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

using detail::architecture;
using detail::cpu_id;
using detail::feature_info;
using feature_list = std::vector<feature_info>;

struct cpuid_bit {
  std::pair<unsigned, unsigned> leaf;
  std::string_view in;
  unsigned bit;
};

struct arm_source {
  unsigned vector;
  unsigned bit;
  std::string_view on_macos;
  unsigned on_windows;
};

/// Nothing for a level.
std::optional<cpuid_bit> cpuid_of(cpu_id feature) {
#define EC_ROW(name, foundations, spelling, leaf, subleaf, reg, bit) \
  {cpu_id::name, {{leaf, subleaf}, #reg, bit}},
#define EC_SHARED_ROW(name, foundations, spelling, leaf, subleaf, reg, bit, ...) \
  EC_ROW(name, foundations, spelling, leaf, subleaf, reg, bit)
  static const std::map<cpu_id, cpuid_bit> all{EC_DETAIL_X86_FEATURES(EC_ROW)
                                                   EC_DETAIL_SHARED_FEATURES(EC_SHARED_ROW)};
#undef EC_ROW
#undef EC_SHARED_ROW
  return all.contains(feature) ? std::optional(all.at(feature)) : std::nullopt;
}

const arm_source& source_of(cpu_id feature) {
#define EC_ROW(name, foundations, spelling, ...) {cpu_id::name, {__VA_ARGS__}},
#define EC_SHARED_ROW(name, foundations, spelling, leaf, subleaf, reg, bit, ...) \
  {cpu_id::name, {__VA_ARGS__}},
  static const std::map<cpu_id, arm_source> all{EC_DETAIL_ARM_FEATURES(EC_ROW)
                                                    EC_DETAIL_SHARED_FEATURES(EC_SHARED_ROW)};
#undef EC_ROW
#undef EC_SHARED_ROW
  return all.at(feature);
}

bool includes(const feature_list& all, cpu_id wanted) {
  return std::ranges::count(all, wanted, &feature_info::id) != 0;
}

std::string found_if(std::string_view condition, const feature_info& feature) {
  return fmt::format("  if ({}) found |= EC_CPU_{};\n", condition, feature.name);
}

constexpr std::string_view sysctl_code = R"(#ifdef __APPLE__
#include <sys/sysctl.h>
EC_HELPER int ec_sysctl(const char *name) {
  int value = 0;
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value != 0;
}
#endif
)";

constexpr std::string_view cpuid_code = R"(
#if !defined(__GNUC__) && !defined(__clang__)
#include <intrin.h>
#endif
typedef struct { unsigned eax, ebx, ecx, edx; } ec_registers;

EC_HELPER ec_registers ec_cpuid(unsigned leaf, unsigned subleaf) {
  ec_registers r;
#if defined(__GNUC__) || defined(__clang__)
  __asm__("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx) : "a"(leaf), "c"(subleaf));
#else
  __cpuidex((int *)&r, (int)leaf, (int)subleaf);
#endif
  return r;
}

/* All zero for a leaf that the CPU lacks. */
EC_HELPER ec_registers ec_leaf(unsigned leaf, unsigned subleaf) {
  const ec_registers none = {0, 0, 0, 0};
  return leaf == 1 || ec_cpuid(leaf & 0x80000000U, 0).eax >= leaf ? ec_cpuid(leaf, subleaf) : none;
}
)";

constexpr std::string_view xcr0_code = R"(
/* Which registers the operating system saves. */
EC_HELPER unsigned ec_xcr0(void) {
  unsigned low;
#if defined(__GNUC__) || defined(__clang__)
  __asm__ __volatile__("xgetbv" : "=a"(low) : "c"(0) : "edx");
#else
  low = (unsigned)_xgetbv(0);
#endif
#ifdef __APPLE__ /* It starts to save those of AVX-512 when they are first used. */
  if (ec_sysctl("hw.optional.avx512f")) low |= 0xe0;
#endif
  return low;
}
)";

constexpr std::string_view amx_code =
    R"(#ifdef __linux__ /* It kills a process that uses AMX without having asked. */
  if (found & allowed & EC_CPU_amx_tile) {
    long result = 158; /* arch_prctl(ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) */
    __asm__ __volatile__("syscall" : "+a"(result) : "D"(0x1023L), "S"(18L) : "rcx", "r11", "memory");
    if (result != 0) found &= ~EC_CPU_amx_tile;
  }
#endif
)";

constexpr std::string_view hardware_head =
    "\nEC_HELPER ec_features ec_hardware(ec_features allowed) {\n  ec_features found = 0;\n";
constexpr std::string_view hardware_tail = "  return found & allowed;\n}\n";

std::string x86_hardware(const feature_list& needed) {
  const bool has_states = std::ranges::any_of(
      needed, [](const feature_info& each) { return detail::register_states(each.id) != 0; });
  std::map<std::pair<unsigned, unsigned>, std::string> tests{{{1, 0}, ""}};
  if (has_states) tests[{1, 0}] = "  const unsigned saved = r.ecx >> 27 & 1 ? ec_xcr0() : 0;\n";
  std::string levels;
  for (const feature_info& each : needed) {
    const std::optional<cpuid_bit> at = cpuid_of(each.id);
    if (!at) levels += fmt::format("  found |= EC_CPU_{};\n", each.name);
    if (!at) continue;
    std::string condition = fmt::format("r.{} >> {} & 1", at->in, at->bit);
    if (const std::uint32_t states = detail::register_states(each.id))
      condition += fmt::format(" && (saved & {0:#x}) == {0:#x}", states);
    if (each.id == cpu_id::avx10_2) condition += " && (ec_leaf(0x24, 0).ebx & 0xff) >= 2";
    tests[at->leaf] += found_if(condition, each);
  }
  std::string code = fmt::format("{}{}", has_states ? xcr0_code : "", hardware_head);
  for (const auto& [leaf, lines] : tests) {
    code += fmt::format("  {}r = ec_leaf({:#x}, {});\n{}", leaf.first == 1 ? "ec_registers " : "",
                        leaf.first, leaf.second, lines);
  }
  return fmt::format("{}{}{}{}", code, levels, includes(needed, cpu_id::amx_tile) ? amx_code : "",
                     hardware_tail);
}

constexpr std::string_view arm_headers = R"(#if defined(__linux__)
#include <sys/auxv.h>
#include <sys/prctl.h>
#elif defined(_WIN32)
#ifdef __cplusplus
extern "C"
#endif
__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long feature);
#endif
)";

std::string arm_hardware(const feature_list& needed) {
  std::string on_linux;
  std::string on_macos;
  std::string on_windows;
  for (const feature_info& each : needed) {
    const auto& [vector, bit, sysctl, number] = source_of(each.id);
    std::string condition =
        fmt::format("getauxval(AT_HWCAP{}) >> {} & 1", vector == 2 ? "2" : "", bit);
    if (const auto bits = detail::vector_length(each.id))
      condition += fmt::format(" && (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) == {}", *bits / 8);
    on_linux += found_if(condition, each);
    if (!sysctl.empty())
      on_macos += found_if(fmt::format("ec_sysctl(\"hw.optional.{}\")", sysctl), each);
    if (number != 0)
      on_windows += found_if(fmt::format("IsProcessorFeaturePresent({})", number), each);
  }
  const char* elsewhere =
      includes(needed, cpu_id::neon) ? "#elif defined(__ARM_NEON)\n  found |= EC_CPU_neon;\n" : "";
  return fmt::format(
      "{}#if defined(__linux__)\n{}#elif defined(__APPLE__)\n{}#elif "
      "defined(_WIN32)\n{}{}#endif\n{}",
      hardware_head, on_linux, on_macos, on_windows, elsewhere, hardware_tail);
}

/// EC_ENABLE may name a feature that no clause does, for the sake of those that it implies.
std::string feature_table(architecture family, const feature_list& needed) {
  feature_list rows = needed;
  std::ranges::copy_if(detail::cpu_table, std::back_inserter(rows), [&](const feature_info& each) {
    return has_feature(family, each.name) && !includes(needed, each.id);
  });
  std::string lines;
  std::size_t longest = 0;
  for (const feature_info& row : rows) {
    const feature_names implied = with_all_foundations({std::string(row.name)});
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < needed.size(); ++i)
      bits |= std::uint64_t{implied.contains(std::string(needed[i].name))} << i;
    if (bits == 0) continue;
    lines += fmt::format("  {{\"{}\", {:#x}U}},\n", row.name, bits);
    longest = std::max(longest, row.name.size());
  }
  return fmt::format(
      "\n/* What each feature implies of those above, which come first. */\n"
      "static const struct {{ char name[{}]; ec_features implies; }} ec_feature_table[] = "
      "{{\n{}}};\n",
      longest + 1, lines);
}

constexpr std::string_view usable_code = R"(
EC_HELPER ec_features ec_usable_features(void) {
  const char *const enable = EC_GETENV("EC_ENABLE");
  const char *const disable = EC_GETENV("EC_DISABLE");
  const int is_limited = ec_find(enable, NULL, NULL) != 0;
  ec_features found = is_limited ? 0 : ~(ec_features)0, usable = 0;
  size_t i;
  for (i = 0; is_limited && i < sizeof ec_feature_table / sizeof *ec_feature_table; ++i) {
    if (ec_find(enable, ec_names_feature, ec_feature_table[i].name)) found |= ec_feature_table[i].implies;
  }
  for (i = 0; disable != NULL && i < EC_FEATURES; ++i) {
    if (ec_find(disable, ec_names_feature, ec_feature_table[i].name)) found &= ~((ec_features)1 << i);
  }
  found = ec_hardware(found);
  for (i = 0; i < EC_FEATURES; ++i) {
    if ((ec_feature_table[i].implies & ~found) == 0) usable |= (ec_features)1 << i;
  }
  return usable;
}

static EC_UNUSED EC_APART int ec_has(ec_features feature) {
  static EC_SHARED ec_features known;
  ec_features usable = EC_LOAD(known);
  if (usable == 0) EC_STORE(known, usable = ec_usable_features() | (ec_features)1 << EC_FEATURES);
  return (usable & feature) != 0;
}
)";

std::string features_code(architecture family, const std::set<std::string>& used) {
  const feature_names names = with_all_foundations(used);
  feature_list needed;
  std::ranges::copy_if(
      detail::cpu_table, std::back_inserter(needed),
      [&](const feature_info& each) { return names.contains(std::string(each.name)); });
  if (needed.size() > 63) {
    throw fatal_error(
        fmt::format("the clauses name or imply {} CPU features of one architecture, and a "
                    "standalone file takes 63; generate two",
                    needed.size()));
  }
  std::string code = fmt::format("\ntypedef unsigned{} ec_features;\n#define EC_FEATURES {}\n",
                                 needed.size() < 32 ? "" : " long long", needed.size());
  for (std::size_t i = 0; i < needed.size(); ++i)
    code += fmt::format("#define EC_CPU_{} ((ec_features)1 << {})\n", needed[i].name, i);
  return fmt::format("{}{}{}{}", code, feature_table(family, needed),
                     family == architecture::x86 ? x86_hardware(needed) : arm_hardware(needed),
                     usable_code);
}

constexpr std::string_view x86_model = R"(
EC_HELPER int ec_is_model(unsigned family_and_model, const char *name) {
  char brand[49] = "";
  const char *at = brand;
  unsigned i;
  if ((ec_leaf(1, 0).eax & 0x0fff0ff0) != family_and_model) return 0;
  for (i = 0; i < 3; ++i) {
    const ec_registers part = ec_leaf(0x80000002U + i, 0);
    memcpy(brand + 16 * i, &part, 16);
  }
  while (*at == ' ') ++at;
  for (; *name != '\0' && *at == *name; ++name) ++at;
  while (*at == ' ') ++at;
  return *at == '\0' && *name == '\0';
}
)";

constexpr std::string_view arm_model = R"(
EC_HELPER int ec_is_model(unsigned long wanted) {
  unsigned long midr = 0;
#ifdef __linux__ /* It answers for this register, if it has HWCAP_CPUID. */
  if (getauxval(AT_HWCAP) >> 11 & 1) __asm__ __volatile__("mrs %0, midr_el1" : "=r"(midr));
#endif
  return midr == wanted;
}
)";

std::string models_code(architecture family, const std::vector<cpu_model>& models) {
  const bool is_x86 = family == architecture::x86;
  std::string choice;
  for (std::size_t i = 0; i < models.size(); ++i) {
    choice += fmt::format("\n        ec_is_model({:#x}U{}) ? {}U :", models[i].number,
                          is_x86 ? ", " + string_literal(models[i].brand) : "", i + 1);
  }
  return fmt::format(R"({}
/* Which of the planned CPUs this is; EC_MODELS for none. */
#define EC_MODELS {}
static EC_UNUSED unsigned ec_model(void) {{
  static EC_SHARED unsigned known;
  unsigned model = EC_LOAD(known);
  if (model == 0) {{
    model ={} EC_MODELS + 1U;
    EC_STORE(known, model);
  }}
  return model - 1;
}}
)",
                     is_x86 ? x86_model : arm_model, models.size(), choice);
}

}  // namespace

std::string_view condition_for(architecture family) {
  return family == architecture::x86
             ? "(defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)"
             : "defined(__aarch64__) || defined(_M_ARM64)";
}

std::string detection_code(architecture family, const std::set<std::string>& used,
                           const std::vector<cpu_model>& models) {
  if (used.empty() && models.empty()) return "";
  return fmt::format("\n{}{}{}{}", sysctl_code,
                     family == architecture::x86 ? cpuid_code : arm_headers,
                     used.empty() ? "" : features_code(family, used),
                     models.empty() ? "" : models_code(family, models));
}

}  // namespace ec::bundler
