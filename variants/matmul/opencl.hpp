#pragma once

#include <ec/opencl.hpp>

#include "variants/common/staging.hpp"
#include "variants/matmul/variants.hpp"

namespace ec::lib::detail {

inline constexpr const char* product_source = R"(
  #ifdef cl_khr_fp64
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable
  #endif

  // A group makes a 16x16 tile of c, from tiles of a and b that it shares.
  kernel void product(global const REAL* a, global const REAL* b, global REAL* c,
                      ulong rows, ulong depth, ulong columns) {
    local REAL from_a[16][16], from_b[16][16];
    const ulong i = get_global_id(1), j = get_global_id(0);
    const int y = get_local_id(1), x = get_local_id(0);
    REAL sum = 0;
    for (ulong k = 0; k < depth; k += 16) {
      from_a[y][x] = i < rows && k + x < depth ? a[i * depth + k + x] : 0;
      from_b[y][x] = j < columns && k + y < depth ? b[(k + y) * columns + j] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int t = 0; t < 16; ++t) sum += from_a[y][t] * from_b[t][x];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < rows && j < columns) c[i * columns + j] = sum;
  })";

inline const opencl_program product_of_floats(product_source, "-DREAL=float");
inline const opencl_program product_of_doubles(product_source, "-DREAL=double");

template <class T>
EC_VARIANT(matmul)
EC_REQUIRES(a.rows* a.columns* b.columns >= 1 << 15)
EC_REQUIRES(ec::opencl({.memory = bytes_in(a) + bytes_in(b) + bytes_in(c), .fp64 = sizeof(T) == 8}))
EC_RANK(-1)
void matmul_opencl(context& ctx, matrix_view<const T> a, matrix_view<const T> b, matrix_view<T> c) {
  check_product(a, b, c);
  const staged_output product(c, a, b);
  ctx.opencl().run(sizeof(T) == 8 ? product_of_doubles : product_of_floats, "product",
                   work_size(c.columns, c.rows).in_groups_of(16, 16), staged_input(a).elements(),
                   staged_input(b).elements(), ec::out(product.elements()), c.rows, a.columns,
                   c.columns);
  product.deliver();
}

}  // namespace ec::lib::detail
