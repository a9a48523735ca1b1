// What every runtime's tasks call. A tile is n by n, column after column.
#pragma once

#include <cstddef>

namespace kernels {

void factor(std::size_t n, double* a);
void divide(std::size_t n, const double* l, double* a);
void square(std::size_t n, const double* a, double* c);
void update(std::size_t n, const double* a, const double* b, double* c);
void nothing(const double* a, const double* b, double* c);

}  // namespace kernels
