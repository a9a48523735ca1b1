#include "benchmarks/scheduling/kernels.hpp"

#include <Eigen/Cholesky>

namespace kernels {
namespace {

auto tile(std::size_t n, const double* at) {
  return Eigen::MatrixXd::Map(at, static_cast<Eigen::Index>(n), static_cast<Eigen::Index>(n));
}
auto tile(std::size_t n, double* at) {
  return Eigen::MatrixXd::Map(at, static_cast<Eigen::Index>(n), static_cast<Eigen::Index>(n));
}

}  // namespace

void factor(std::size_t n, double* a) {
  auto whole = tile(n, a);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(whole);
}

void divide(std::size_t n, const double* l, double* a) {
  tile(n, l).transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(tile(n, a));
}

void square(std::size_t n, const double* a, double* c) {
  tile(n, c).selfadjointView<Eigen::Lower>().rankUpdate(tile(n, a), -1);
}

void update(std::size_t n, const double* a, const double* b, double* c) {
  tile(n, c).noalias() -= tile(n, a) * tile(n, b).transpose();
}

void nothing(const double* /*a*/, const double* /*b*/, double* /*c*/) {}

}  // namespace kernels
