// Asks the CPU and the operating system what they have.
#include <ec/cpu.hpp>

#if defined(__x86_64__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#include <sys/prctl.h>

#include <fstream>
#endif

#include <ec/detail/once.hpp>

#include "base/cpu_table.hpp"
#include "base/text.hpp"

namespace ec::detail {
namespace {

[[maybe_unused]] bool is_set(std::uint64_t flags, unsigned bit) {
  return ((flags >> bit) & 1) != 0;
}

#if defined(__x86_64__)

struct registers {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

/// All zero for a leaf that the CPU lacks. Under a hypervisor each CPUID traps, so each leaf is
/// read once.
template <unsigned Leaf, unsigned Subleaf>
const registers& cpuid() {
  return once([] {
    registers r;
    __get_cpuid_count(Leaf, Subleaf, &r.eax, &r.ebx, &r.ecx, &r.edx);
    return r;
  });
}

std::uint64_t read_xcr0() {
  if ((cpuid<1, 0>().ecx & bit_OSXSAVE) == 0) return 0;
  unsigned low = 0;
  unsigned high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

bool is_in_cpuid(cpu_id feature) {
  switch (feature) {
#define EC_DETECT(name, foundations, spelling, leaf, subleaf, reg, bit) \
  case cpu_id::name: return is_set(cpuid<leaf, subleaf>().reg, bit);
#define EC_DETECT_SHARED(name, foundations, spelling, leaf, subleaf, reg, bit, ...) \
  EC_DETECT(name, foundations, spelling, leaf, subleaf, reg, bit)
#define EC_LEVEL(name, ...) case cpu_id::name:
    EC_DETAIL_X86_FEATURES(EC_DETECT)  // NOLINT(bugprone-branch-clone): AVX10 has one bit.
    EC_DETAIL_SHARED_FEATURES(EC_DETECT_SHARED)
    EC_DETAIL_X86_LEVELS(EC_LEVEL) return true;
    default: return false;
  }
}

/// Linux kills a process that uses AMX's registers without having asked. They make signal frames
/// 8 KiB larger, so we ask only when a clause needs them.
bool is_granted_amx() {
  constexpr int request_permission = 0x1023;  // ARCH_REQ_XCOMP_PERM
  constexpr int tile_data = 18;
  return syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}

}  // namespace

std::string cpu_model() {
  const std::array parts{cpuid<0x80000002, 0>(), cpuid<0x80000003, 0>(), cpuid<0x80000004, 0>()};
  std::array<char, sizeof parts + 1> brand{};
  std::memcpy(brand.data(), parts.data(), sizeof parts);
  // A hypervisor may give several generations one name, but not one family and model.
  constexpr unsigned family_and_model = 0x0fff0ff0;
  return std::string(trim(brand.data())) + " #" + digits_of(cpuid<1, 0>().eax & family_and_model);
}

bool hardware_has(const feature_info& feature) {
  if (!is_in_cpuid(feature.id) || !saves_registers(feature.id, read_xcr0())) return false;
  if (feature.id == cpu_id::avx10_2) return (cpuid<0x24, 0>().ebx & 0xff) >= 2;
  return feature.id != cpu_id::amx_tile || is_granted_amx();
}

#elif defined(__aarch64__)

bool is_in_hwcaps(cpu_id feature) {
  switch (feature) {
#define EC_DETECT(name, foundations, spelling, vector, bit, ...) \
  case cpu_id::name: return is_set(getauxval((vector) == 1 ? AT_HWCAP : AT_HWCAP2), bit);
#define EC_DETECT_SHARED(name, foundations, spelling, leaf, subleaf, reg, x86_bit, ...) \
  EC_DETECT(name, foundations, spelling, __VA_ARGS__)
    EC_DETAIL_ARM_FEATURES(EC_DETECT)
    EC_DETAIL_SHARED_FEATURES(EC_DETECT_SHARED)
    default: return false;
  }
}

}  // namespace

std::string cpu_model() {
  // Not the register itself: that is of whichever core, big or little, this thread is on.
  std::string id;
  std::ifstream("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1") >> id;
  return "MIDR " + id;
}

bool hardware_has(const feature_info& feature) {
  if (!is_in_hwcaps(feature.id)) return false;
  const std::optional<int> bits = vector_length(feature.id);
  return !bits || *bits == 8 * (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK);
}

#else

}  // namespace

std::string cpu_model() { return {}; }
bool hardware_has(const feature_info& /*feature*/) { return false; }

#endif

}  // namespace ec::detail
