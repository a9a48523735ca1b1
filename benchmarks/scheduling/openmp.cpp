#include "base/clock.hpp"
#include "benchmarks/scheduling/kernels.hpp"
#include "benchmarks/scheduling/runtimes.hpp"

namespace graphs {
namespace {

template <class Submit>
double in_team(const Submit& submit) {
  double seconds = 0;
#pragma omp parallel
#pragma omp single
  seconds = ec::detail::least_time(1, [&] {
    submit();
#pragma omp taskwait
  });
  return seconds;
}

void factor(std::size_t n, double* c) {
#pragma omp task depend(inout : c[0])
  kernels::factor(n, c);
}

void divide(std::size_t n, const double* l, double* c) {
#pragma omp task depend(in : l[0]) depend(inout : c[0])
  kernels::divide(n, l, c);
}

void square(std::size_t n, const double* a, double* c) {
#pragma omp task depend(in : a[0]) depend(inout : c[0])
  kernels::square(n, a, c);
}

void update(std::size_t n, const double* a, const double* b, double* c) {
#pragma omp task depend(in : a[0], b[0]) depend(inout : c[0])
  kernels::update(n, a, b, c);
}

void nothing(const double* a, const double* b, double* c) {
#pragma omp task depend(in : a[0], b[0]) depend(inout : c[0])
  kernels::nothing(a, b, c);
}

}  // namespace

double openmp(matrix& a) {
  return in_team([&] {
    cholesky(
        a.tiles, [&](auto c) { factor(a.n, a.at(c)); },
        [&](auto l, auto c) { divide(a.n, a.at(l), a.at(c)); },
        [&](auto x, auto c) { square(a.n, a.at(x), a.at(c)); },
        [&](auto x, auto y, auto c) { update(a.n, a.at(x), a.at(y), a.at(c)); });
  });
}

double openmp(const chains& work) {
  std::vector<double> cells(work.cells());
  return in_team([&] {
    work.each([&](auto a, auto b, auto c) { nothing(&cells[a], &cells[b], &cells[c]); });
  });
}

}  // namespace graphs
