#include "mapreduce/levels.hpp"

namespace ec::detail::mapreduce {
namespace {

const level_kernels& kernels_for(cpu_level level) {
#ifdef __x86_64__
  if (level == cpu_level::avx512) return kernels_avx512;
  if (level == cpu_level::avx2) return kernels_avx2;
  if (level == cpu_level::sse4) return kernels_sse4;
#else
  if (level == cpu_level::neon) return kernels_neon;
#endif
  return kernels_plain;
}

}  // namespace

void transpose(cpu_level level, const transposition& what) noexcept {
  kernels_for(level).transpose(what);
}
void scan_numbers(cpu_level level, const scan_piece& piece) noexcept {
  kernels_for(level).scan(piece);
}

}  // namespace ec::detail::mapreduce
