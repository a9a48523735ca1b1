#pragma once

#include <cstdint>
#include <ec/bundle.hpp>
#include <ec/lib/views.hpp>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace described {

struct sample {
  float f;
  double d;
  std::int32_t i;
  std::uint32_t u;
  std::int64_t l;
  std::uint8_t b;
  std::int16_t s;
};

struct program {
  std::vector<std::pair<unsigned, int>> steps;
  std::vector<float> weights;
};

using samples = std::span<const sample>;
using affine = std::pair<std::uint32_t, std::uint32_t>;

// A random program, into each kind of sink.
EC_BUNDLE
std::size_t survivors(const program& code, samples in, std::span<sample> out);
EC_BUNDLE
std::pair<float, std::size_t> least(const program& code, samples in);
EC_BUNDLE
affine composed(const program& code, samples in);
EC_BUNDLE
void totals(const program& code, samples in, std::span<std::int64_t> sums,
            std::span<std::uint32_t> counts);

/// The running maximum of the kept elements, and a stencil between a scan and a map.
EC_BUNDLE
std::size_t running_peak(const program& code, samples in, std::span<float> out);
EC_BUNDLE
std::uint32_t smoothed(const program& code, samples in);
EC_BUNDLE
void by_value(const program& code, samples in, std::map<std::int16_t, std::int64_t>& sums);

struct particle {
  float position;
  double speed;
};

EC_BUNDLE
float repeatable_sum(std::span<const float> values);
EC_BUNDLE
double repeatable_sum(std::span<const double> values);
EC_BUNDLE
double alternating(std::span<const int> values);
EC_BUNDLE
double momentum(std::span<const particle> all);
EC_BUNDLE
void rectify(std::span<float> values, bool branches);
EC_BUNDLE
void exchange(std::span<const int> a, std::span<const int> b, std::span<int> new_a,
              std::span<int> new_b);
EC_BUNDLE
std::size_t quotients(int first, int end, std::span<int> out);
EC_BUNDLE
void peaks(std::span<const int> keys, std::span<const float> values, std::span<float> greatest);
EC_BUNDLE
void project(ec::lib::matrix_view<const float> in, std::span<const float> axis,
             ec::lib::matrix_view<float> out);
EC_BUNDLE
void functions_of(std::span<const double> x, std::span<double> out);

EC_BUNDLE
void offset_each(std::span<const std::pair<int, float>> keyed, const std::vector<float>& offsets,
                 std::span<std::pair<float, int>> out);

}  // namespace described
