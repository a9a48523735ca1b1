// What a user would have without ec::lib. Matrices are square and packed.
#pragma once

#include <cstdint>
#include <ec/lib/closest_pair.hpp>
#include <span>
#include <string>

namespace peer {

void vqsort(std::span<std::int32_t> values);
/// Without AVX-512, which on Zen 4 makes it several times faster.
void narrow_vqsort(std::span<std::int32_t> values);
void tbb_sort(std::span<std::int32_t> values);

// Built for this CPU, as Eigen has no dispatch of its own.
void eigen_solve(const float* a, const float* b, float* x, std::size_t n);
void eigen_inverse(const float* a, float* out, std::size_t n);

// The serial textbook algorithms, at -O3.
void floyd_warshall(float* d, std::size_t n);
std::string lcs(const std::string& a, const std::string& b);
double closest_distance(std::span<const ec::lib::point> points);
void solve(const float* a, const float* b, float* x, std::size_t n);
void inverse(const float* a, float* out, std::size_t n);

}  // namespace peer
