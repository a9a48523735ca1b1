#include "tests/scheduling/flows.hpp"

#include <algorithm>

namespace flows {
namespace {

void mix(number& into, number value) { into = (into * 0x9e3779b97f4a7c15U) + value + (into >> 29); }

}  // namespace

EC_VARIANT(mix_spans)
void of_spans(number salt, std::span<const number> in, std::span<number> out) {
  for (const number each : in) mix(salt, each);
  for (number& each : out) mix(each, salt);
}

EC_VARIANT(mix_blocks)
void of_blocks(number salt, ec::lib::matrix_view<const number> in,
               ec::lib::image_view<number> out) {
  for (std::size_t i = 0; i < in.rows; ++i) of_spans(salt, {in.row(i), in.columns}, {&salt, 1});
  for (std::size_t y = 0; y < out.height; ++y) of_spans(salt, {}, {out.row(y), out.width});
}

EC_VARIANT(mix_pointers)
void of_pointers(number salt, const number* in, number* out) {
  of_spans(salt, {in, 2}, {out - 1, 3});
}

EC_VARIANT(mix_vectors)
void of_vectors(number salt, const std::vector<number>& in, std::vector<number>& out) {
  std::vector<number> fresh = out;
  fresh.resize(1 + (salt % 5));
  of_spans(salt, in, fresh);
  out = std::move(fresh);
}

EC_VARIANT(mix_rows)
void of_rows(number salt, std::vector<std::vector<number>>& rows) {
  of_vectors(salt, rows.front(), rows[salt % rows.size()]);
}

EC_VARIANT(add)
void by_loop(std::span<const number> in, number& total) {
  for (const number each : in) total += each;
}

EC_VARIANT(reading)
void read_then(const int& /*value*/, const action& then) { then(); }
EC_VARIANT(writing)
void write_then(int& /*value*/, const action& then) { then(); }
EC_VARIANT(filling)
void fill_after(ec::buffer_view<int> data, const action& then) {
  then();
  std::ranges::fill(data.write(), 7);
}

EC_VARIANT(on_cores)
EC_REQUIRES(ec::cores(least))
void as_team(ec::context& ctx, [[maybe_unused]] std::size_t least, const action& each) {
  ctx.run_on_all([&](ec::team& /*member*/) { each(); });
}

}  // namespace flows
