// Each level's copy of level_kernels.cpp.
#pragma once

#include <ec/detail/mapreduce/kernels.hpp>

namespace ec::detail::mapreduce {

struct level_kernels {
  void (*transpose)(const transposition&);
  void (*scan)(const scan_piece&);
};

extern const level_kernels kernels_plain, kernels_sse4, kernels_avx2, kernels_avx512, kernels_neon;

}  // namespace ec::detail::mapreduce
