#pragma once

#include <ec/detail/graph/vector_maths.hpp>

namespace ec::detail::graph {

extern const maths_tables maths_plain, maths_sse4, maths_avx2, maths_avx512, maths_neon;

bool has_fma();

}  // namespace ec::detail::graph
