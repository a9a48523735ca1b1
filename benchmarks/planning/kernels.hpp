// Fifteen textbook algorithms, from linear to cubic, in five bundles.
#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <random>
#include <span>
#include <tuple>
#include <vector>

namespace kernels {

using word = std::uint32_t;
using words = std::vector<word>;

EC_BUNDLE
EC_METRIC(v.size())
void order(std::span<word> v);

EC_BUNDLE
EC_METRIC(v.size())
std::size_t distinct(std::span<const word> v);

/// Of polynomials with equally many coefficients.
EC_BUNDLE
EC_METRIC(a.size())
words product(std::span<const word> a, std::span<const word> b);

/// Of n by n matrices.
EC_BUNDLE
EC_METRIC(n)
words matmul(std::size_t n, std::span<const word> a, std::span<const word> b);

EC_BUNDLE
EC_METRIC(v.size())
word checksum(std::span<const word> v);

// Declared here so that the benchmark can time them with no ecbundle in between.
void order_insertion(std::span<word> v);
void order_heap(std::span<word> v);
void order_intro(std::span<word> v);
void order_radix(std::span<word> v);
void order_merge(std::span<word> v);
std::size_t distinct_pairs(std::span<const word> v);
std::size_t distinct_sorted(std::span<const word> v);
std::size_t distinct_hashed(std::span<const word> v);
words product_school(std::span<const word> a, std::span<const word> b);
words product_karatsuba(std::span<const word> a, std::span<const word> b);
words matmul_dots(std::size_t n, std::span<const word> a, std::span<const word> b);
words matmul_rows(std::size_t n, std::span<const word> a, std::span<const word> b);
word checksum_bits(std::span<const word> v);
word checksum_bytes(std::span<const word> v);
word checksum_sliced(std::span<const word> v);

std::tuple<words> order_inputs(std::size_t n, std::mt19937_64& random);
std::tuple<words> distinct_inputs(std::size_t n, std::mt19937_64& random);
std::tuple<words, words> product_inputs(std::size_t n, std::mt19937_64& random);
std::tuple<std::size_t, words, words> matmul_inputs(std::size_t n, std::mt19937_64& random);
std::tuple<words> checksum_inputs(std::size_t n, std::mt19937_64& random);

}  // namespace kernels
