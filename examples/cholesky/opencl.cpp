#include <ec/opencl.hpp>

#include "tiles.hpp"

namespace {

const ec::opencl_program program(R"(
  double dot_of(global const double* a, global const double* b, ulong count) {
    double sum = 0;
    for (ulong k = 0; k < count; ++k) sum += a[k] * b[k];
    return sum;
  }
  kernel void divide(ulong n, global const double* l, global double* a) {
    global double* row = a + get_global_id(0) * n;
    for (ulong j = 0; j < n; ++j) row[j] = (row[j] - dot_of(row, l + j * n, j)) / l[j * n + j];
  }
  kernel void update(ulong n, global const double* a, global const double* b, global double* c) {
    const ulong j = get_global_id(0), i = get_global_id(1);
    c[i * n + j] -= dot_of(a + i * n, b + j * n, n);
  })");

}  // namespace

// These only hand their spans to the device, and say so. Tiles then stay there between tasks.

EC_VARIANT(divide)
EC_TRAITS(spans_on_device)
EC_REQUIRES(ec::opencl({.memory = 2 * a.size_bytes(), .fp64 = true}))
void divide_opencl(ec::context& ctx, std::size_t n, const_tile l, tile a) {
  ctx.opencl().run(program, "divide", n, cl_ulong{n}, l, a);
}

EC_VARIANT(update)
EC_TRAITS(spans_on_device)
EC_REQUIRES(ec::opencl({.memory = 3 * c.size_bytes(), .fp64 = true}))
void update_opencl(ec::context& ctx, std::size_t n, const_tile a, const_tile b, tile c) {
  ctx.opencl().run(program, "update", {n, n}, cl_ulong{n}, a, b, c);
}
