#include <Eigen/LU>

#include "benchmarks/library/peers.hpp"

namespace peer {
namespace {

/// Eigen is fastest on columns, so it is given the transpose, which takes no copying.
auto transpose_at(const float* a, std::size_t n) {
  return Eigen::MatrixXf::Map(a, static_cast<Eigen::Index>(n), static_cast<Eigen::Index>(n));
}

}  // namespace

void eigen_solve(const float* a, const float* b, float* x, std::size_t n) {
  const Eigen::PartialPivLU<Eigen::MatrixXf> lu(transpose_at(a, n));
  Eigen::VectorXf::Map(x, lu.rows()) = lu.transpose().solve(Eigen::VectorXf::Map(b, lu.rows()));
}

void eigen_inverse(const float* a, float* out, std::size_t n) {
  const Eigen::PartialPivLU<Eigen::MatrixXf> lu(transpose_at(a, n));
  Eigen::MatrixXf::Map(out, lu.rows(), lu.rows()) = lu.inverse();
}

}  // namespace peer
