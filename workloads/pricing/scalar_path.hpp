// One path at a time, on the host or in a CUDA thread.
#pragma once

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __device__
#define EC_PRICING_FUNCTION static __device__ __forceinline__
#define EC_PRICING_UNROLLED _Pragma("unroll")
#else
#define EC_PRICING_FUNCTION static inline
#define EC_PRICING_UNROLLED
#endif

#include <Random123/philox.h>

#include "workloads/pricing/scheme.hpp"

namespace ec::detail::pricing::scalar {

using real = float;
using path_id = std::uint64_t;
using std::exp, std::expm1, std::fabs, std::fmax, std::fmin, std::log, std::sqrt;

EC_PRICING_FUNCTION void draw(const scheme* s, path_id path, unsigned block, real* into) {
  const philox4x32_ctr_t counter{
      {static_cast<unsigned>(path), static_cast<unsigned>(path >> 32U), block, 0}};
  const philox4x32_key_t key{{s->key_low, s->key_high}};
  const philox4x32_ctr_t words = philox4x32(counter, key);
  for (int k = 0; k < 4; ++k) into[k] = static_cast<float>(static_cast<int>(words.v[k]));
}

EC_PRICING_FUNCTION bool all_below(real value, float bound) { return value < bound; }

EC_PRICING_PATH(EC_PRICING_AS_CODE)

}  // namespace ec::detail::pricing::scalar
