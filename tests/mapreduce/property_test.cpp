// Random pipelines on every back end that can run, against a plain loop, to the bit.
#include <bit>

#include "tests/mapreduce/programs.hpp"
#include "tests/support/variants.hpp"

using namespace described;

namespace {

std::vector<sample> random_samples(std::size_t size, std::mt19937_64& random) {
  constexpr float awkward[] = {0.0F, -0.0F, 1e-42F, INFINITY, -INFINITY, NAN, 3e38F, -1};
  std::vector<sample> all(size);
  for (sample& each : all) {
    const std::uint64_t bits = random();
    const float real = bits % 8 == 0
                           ? awkward[bits / 8 % 8]
                           : static_cast<float>(static_cast<std::int16_t>(bits >> 8)) / 64;
    each = {real,
            static_cast<std::int32_t>(random()) * 1e-7,
            static_cast<std::int32_t>(bits >> 13),
            static_cast<std::uint32_t>(bits >> 32),
            static_cast<std::int64_t>(random()),
            static_cast<std::uint8_t>(bits >> 3),
            static_cast<std::int16_t>(bits % 5 == 0 ? 0 : bits >> 40)};
  }
  return all;
}

bool same(const sample& a, const sample& b) {
  const auto bits = [](double x) { return std::isnan(x) ? 0 : ~std::bit_cast<std::uint64_t>(x); };
  return bits(a.f) == bits(b.f) && bits(a.d) == bits(b.d) &&
         std::tie(a.i, a.u, a.l, a.b, a.s) == std::tie(b.i, b.u, b.l, b.b, b.s);
}

struct answers {
  std::vector<sample> stored;
  std::size_t kept = 0;
  std::pair<float, std::size_t> lowest{INFINITY, ec::mr::none};
  affine product{1, 0};
  std::vector<std::int64_t> sums = std::vector<std::int64_t>(256);
  std::vector<std::uint32_t> counts = std::vector<std::uint32_t>(256);
  std::vector<float> peaks{};
  std::map<std::int16_t, std::int64_t> sparse{};
};

answers by_plain_loop(const program& code, const std::vector<sample>& in) {
  answers found{in};
  for (std::size_t at = 0; at < in.size(); ++at) {
    const auto [fields, keep] = run_program(code, in[at], at);
    if (!keep) continue;
    const auto made = found.stored[found.kept++] =
        std::apply([](auto... each) { return sample{each...}; }, fields);
    if (std::pair(made.f, at) < found.lowest) found.lowest = {made.f, at};
    found.product = {found.product.first * (made.u | 1),
                     (found.product.second * (made.u | 1)) + made.b};
    found.sums[made.b] += made.i;
    ++found.counts[made.b];
    found.peaks.push_back(std::max(found.peaks.empty() ? -INFINITY : found.peaks.back(), made.f));
    found.sparse[made.s] += made.i;
  }
  return found;
}

std::uint32_t smoothed_by_plain_loop(const program& code, const std::vector<sample>& in) {
  std::vector<std::uint64_t> before{0};
  for (const sample& each : in)
    before.push_back(before.back() +
                     std::get<3>(run_program(code, each, std::size_t{each.b}).first));
  std::uint32_t sum = 0;
  for (std::size_t i = 0, n = in.size(); i < n; ++i)
    sum += static_cast<std::uint32_t>((before[(i + (3 * n) - 3) % n] ^ (before[(i + 2) % n] * 3)) >>
                                      3);
  return sum;
}

}  // namespace

TEST_CASE("random pipelines agree with a plain loop") {
  test::every_variant store(ec::bundle_of<survivors>());
  test::every_variant argmin(ec::bundle_of<least>());
  test::every_variant regroup(ec::bundle_of<composed>());
  test::every_variant keyed(ec::bundle_of<totals>());
  test::every_variant scan(ec::bundle_of<running_peak>());
  test::every_variant stencil(ec::bundle_of<smoothed>());
  test::every_variant sparse(ec::bundle_of<by_value>());
  std::mt19937_64 random(SEED);
  // A device compiles each program anew.
  const unsigned programs = std::getenv("NEEDS") != nullptr ? 5 : 40;
  for (unsigned number = 0; number < programs; ++number) {
    const program code = random_program(7 * number, random);
    for (const std::size_t size :
         {random() % 16, 16 + (random() % 50), number % 8 == 0 ? 20'011U : 1 + (random() % 700)}) {
      INFO("seed ", SEED, ", program ", number, ", ", size, " elements");
      const std::vector<sample> in = random_samples(size, random);
      const answers expected = by_plain_loop(code, in);
      answers made{in};
      store.that_takes(std::tie(code, in, made.stored), [&](const auto& call) {
        made.stored = in;
        CHECK(call(code, in, made.stored) == expected.kept);
        CHECK(std::ranges::equal(made.stored, expected.stored, same));
        made.stored = in;
        CHECK(call(code, made.stored, made.stored) == expected.kept);
        CHECK(std::ranges::equal(made.stored, expected.stored, same));
      });
      argmin.that_takes(std::tie(code, in),
                        [&](const auto& call) { CHECK((call(code, in) == expected.lowest)); });
      regroup.that_takes(std::tie(code, in),
                         [&](const auto& call) { CHECK((call(code, in) == expected.product)); });
      keyed.that_takes(std::tie(code, in, made.sums, made.counts), [&](const auto& call) {
        std::ranges::fill(made.counts, 99);
        call(code, in, made.sums, made.counts);
        CHECK((made.sums == expected.sums && made.counts == expected.counts));
      });
      std::vector<float> peaks(size);
      scan.that_takes(std::tie(code, in, peaks), [&](const auto& call) {
        std::ranges::fill(peaks, 1);
        CHECK(std::ranges::equal(std::span(peaks).first(call(code, in, peaks)), expected.peaks));
      });
      stencil.that_takes(std::tie(code, in),
                         [&, sum = smoothed_by_plain_loop(code, in)](const auto& call) {
                           CHECK(call(code, in) == sum);
                         });
      sparse.that_takes(std::tie(code, in, made.sparse), [&](const auto& call) {
        made.sparse = {{-12'345, 1}};
        call(code, in, made.sparse);
        CHECK((made.sparse == expected.sparse));
      });
    }
  }
  CHECK(scan.unreached() + stencil.unreached() + sparse.unreached() == "");
  CHECK(store.unreached() + argmin.unreached() + regroup.unreached() + keyed.unreached() == "");
}
