// Descriptions of data that ranks hold in parts.
#pragma once

#include <ec/mapreduce.hpp>
#include <ec/ranks.hpp>
#include <map>

namespace parts {

namespace mr = ec::mr;
using numbers = std::span<const unsigned>;

EC_BUNDLE
mr::located<unsigned> least(const ec::ranks& all, numbers own);
EC_MAPREDUCE(least)
inline auto lowest(const ec::ranks& /*all*/, numbers own) { return own | mr::reduce(mr::argmin); }

EC_BUNDLE
unsigned digest(const ec::ranks& all, numbers own);
EC_MAPREDUCE(digest)
inline auto folded(const ec::ranks& /*all*/, numbers own) {
  return own | mr::reduce(7U, [](unsigned so_far, unsigned x) { return (31 * so_far) + x; });
}

EC_BUNDLE
void histogram(const ec::ranks& all, numbers own, std::span<int> counts);
EC_MAPREDUCE(histogram)
inline auto counted(const ec::ranks& /*all*/, numbers own, std::span<int> counts) {
  return own | mr::map([](auto x) { return std::tuple(x / 100, 1); }) |
         mr::reduce_by_key(mr::sum, counts);
}

EC_BUNDLE
void digests(const ec::ranks& all, numbers own, std::span<unsigned> out);
EC_MAPREDUCE(digests)
inline auto folded_by_key(const ec::ranks& /*all*/, numbers own, std::span<unsigned> out) {
  const auto fold = [](unsigned so_far, unsigned x) { return (31 * so_far) + x; };
  return own | mr::map([](auto x) { return std::tuple(x % 2, x); }) |
         mr::reduce_by_key(mr::in_order(7U, fold), out);
}

EC_BUNDLE
std::size_t odd(const ec::ranks& all, numbers own, std::span<unsigned> out);
EC_MAPREDUCE(odd)
inline auto kept(const ec::ranks& /*all*/, numbers own, std::span<unsigned> out) {
  return own | mr::filter([](auto x) { return x % 2 == 1; }) | mr::store(out);
}

/// Differences of running sums, round a ring.
EC_BUNDLE
void ring(const ec::ranks& all, numbers own, std::span<unsigned long> out);
EC_MAPREDUCE(ring)
inline auto around(const ec::ranks& /*all*/, numbers own, std::span<unsigned long> out) {
  return own | mr::scan(mr::sum) |
         mr::stencil(3, mr::wrap, [](auto at) { return at(3) - (2 * at(-2)); }) | mr::store(out);
}

/// Of rows of two.
EC_BUNDLE
void diagonals(const ec::ranks& all, numbers own, std::map<unsigned, int>& counts);
EC_MAPREDUCE(diagonals)
inline auto across_rows(const ec::ranks& /*all*/, numbers own, std::map<unsigned, int>& counts) {
  return mr::cells(ec::lib::matrix_view<const unsigned>{own.data(), own.size() / 2, 2}) |
         mr::stencil(2, mr::constant(9U),
                     [](auto at) { return std::pair(at(-2, 0) + at(1, 1), 1); }) |
         mr::reduce_by_key(mr::sum, counts);
}

/// The description's if every rank has some, and otherwise zero.
EC_BUNDLE
unsigned count_if_all(const ec::ranks& all, numbers own);
EC_MAPREDUCE(count_if_all)
EC_REQUIRES(!own.empty())
inline auto of_all(const ec::ranks& /*all*/, numbers own) {
  return own | mr::map([](auto x) { return (x & 0U) + 1U; }) | mr::reduce(mr::sum);
}
EC_VARIANT(count_if_all)
inline unsigned none(const ec::ranks& /*all*/, numbers /*own*/) { return 0; }

}  // namespace parts
