// For the definitions of single results, which the references and the CUDA kernels share.
#pragma once

#include <cstddef>

#ifdef __CUDACC__
#define EC_LIB_ANYWHERE __host__ __device__
#else
#define EC_LIB_ANYWHERE
#endif

namespace ec::lib::detail {

/// The index within [0, size) that is nearest to `index - back`.
EC_LIB_ANYWHERE constexpr std::size_t replicated(std::size_t index, std::size_t back,
                                                 std::size_t size) {
  if (index < back) return 0;
  return index - back < size ? index - back : size - 1;
}

}  // namespace ec::lib::detail
