// Three ranks run these cases together.
#include <mpi.h>

#include <ec/introspect.hpp>
#include <random>

#include "tests/support/check.hpp"
#include "tests/work/parts.hpp"
#include "tests/work/ranges.hpp"

using test::has;
using test::range;

namespace {

const ec::ranks& all() {
  static const ec::ranks world = ec::ranks::world();
  return world;
}

std::vector<unsigned> some_numbers() {
  std::mt19937 random(1);
  std::vector<unsigned> made(5000);
  for (unsigned& each : made) each = 1 + static_cast<unsigned>(random() % 999);
  made[4000] = made[4500] = 0;
  return made;
}

/// The middle rank has none.
parts::numbers own_part(parts::numbers whole) {
  return all().rank() == 0 ? whole.first(1234)
                           : whole.subspan(all().rank() == 1 ? whole.size() : 1234);
}

}  // namespace

TEST_CASE("a description whose clause fails on one rank is passed over on all") {
  const std::vector<unsigned> whole = some_numbers();
  CHECK(parts::count_if_all(all(), own_part(whole)) == 0);
  CHECK(parts::count_if_all(all(), whole) == 3 * whole.size());
}

TEST_CASE("aggregates travel") {
  struct letter {
    std::string text;
    std::vector<range> ranges;
    std::variant<int, std::array<double, 2>> choice;
  };
  REQUIRE(all().size() == 3);
  const std::size_t own = all().rank();
  const auto got = all().all_gather(
      letter{std::string(own * 100'000, 'x'), {{own, 1, true}}, std::array{0.5, 1.5}});
  CHECK(got[2].text == std::string(200'000, 'x'));
  CHECK(got[1].ranges == std::vector{range{1, 1, true}});
  CHECK(std::get<1>(got[0].choice)[1] == 1.5);

  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(own % 2), 0, &half);
  CHECK(ec::ranks::of(half).all_gather(own) ==
        (own == 1 ? std::vector{1UL} : std::vector{0UL, 2UL}));
}

TEST_CASE("the parts give what the whole gives") {
  const std::vector<unsigned> whole = some_numbers();
  const parts::numbers own = own_part(whole);
  const auto& bundle = ec::bundle_of<parts::least>();
  CHECK(test::joined(bundle.applicable(all(), own)) == "lowest.mpi lowest.serial");
  CHECK(bundle.select(ec::ranks(), whole).name() != "lowest.mpi");
  CHECK(parts::least(all(), own).index == 4000);
  // The ranks need not take the same variant.
  std::vector<ec::variant> both;
  for (const ec::variant& each : bundle.applicable(all(), own)) both.push_back(each);
  CHECK(bundle.call(both[all().rank() % 2], all(), own).index == 4000);
  CHECK(parts::digest(all(), own) == parts::digest({}, whole));

  std::vector<int> counts(10, -1);
  std::vector<int> expected(10);
  for (const unsigned x : whole) ++expected[x / 100];
  parts::histogram(all(), own, counts);
  CHECK(counts == expected);

  std::array<unsigned, 2> digests{};
  std::array<unsigned, 2> folded{7, 7};
  for (const unsigned x : whole) folded[x % 2] = (31 * folded[x % 2]) + x;
  parts::digests(all(), own, digests);
  CHECK(digests == folded);

  std::vector<unsigned> out(own.size());
  CHECK(std::cmp_equal(parts::odd(all(), own, out),
                       std::ranges::count_if(own, [](unsigned x) { return x % 2 == 1; })));
}

TEST_CASE("scans, stencils and maps reach across parts, however short") {
  const std::vector<unsigned> whole = some_numbers();
  std::vector<unsigned long> expected(whole.size());
  parts::ring({}, whole, expected);
  std::map<unsigned, int> expected_counts;
  parts::diagonals({}, whole, expected_counts);
  for (const std::size_t middle : {0U, 2U, 4U, 1500U}) {
    const std::array<std::size_t, 4> edges{0, 1100, 1100 + middle, whole.size()};
    const auto part_of = [&](const auto& values) {
      return std::span(values).subspan(edges.at(all().rank()),
                                       edges.at(all().rank() + 1) - edges.at(all().rank()));
    };
    std::vector<unsigned long> out(part_of(whole).size());
    parts::ring(all(), part_of(whole), out);
    CHECK(std::ranges::equal(out, part_of(expected)));
    std::map<unsigned, int> counts;
    parts::diagonals(all(), part_of(whole), counts);
    CHECK((counts == expected_counts));
  }
}

TEST_CASE("an error on one rank is thrown on all, and changes nothing") {
  std::vector<unsigned> whole = some_numbers();
  whole.back() = 1000;
  std::vector<int> counts(10, -1);
  const std::string said = test::message_of<std::out_of_range>(
      [&] { parts::histogram(all(), own_part(whole), counts); });
  CHECK(said == has(all().rank() == 2 ? "key" : "on rank 2: "));
  CHECK(counts == std::vector(10, -1));
  counts.resize(20 + all().rank());
  CHECK_THROWS_AS(parts::histogram(all(), own_part(whole), counts), std::invalid_argument);
}

TEST_CASE("a cluster uses every rank, and redoes what fails on one") {
  ec::work::cluster<int, range> team(test::ranges([](int task, std::uint64_t first) {
                                       if (task == 2 && all().rank() == 1 && first > 0)
                                         throw std::runtime_error("on fire");
                                     }),
                                     all());
  if (team.serve()) return;
  const auto done = team.run({{"a", 1, 0, 90'000}});
  CHECK(done.results[0] == range{0, 90'000, true});
  CHECK(done.platforms.size() == 3);
  for (const auto& [name, used] : done.platforms) CHECK(used.units > 0);

  std::string said;
  const auto redone = team.run({{"b", 2, 0, 90'000}},
                               {.on_failure = [&](const std::string& what) { said += what; }});
  CHECK(redone.results[0] == range{0, 90'000, true});
  CHECK(said == has("[1]/cores:"));
}
