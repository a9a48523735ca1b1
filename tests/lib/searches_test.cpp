// lcs and closest_pair.
#include <ec/lib/closest_pair.hpp>
#include <ec/lib/lcs.hpp>

#include "tests/lib/support.hpp"

using ec::lib::point;
using points = std::vector<point>;

namespace {

std::size_t length_by_table(const std::string& a, const std::string& b) {
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row = above;
  for (const char byte : a) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = byte == b[j] ? above[j] + 1 : std::max(above[j + 1], row[j]);
    }
    above.swap(row);
  }
  return above.back();
}

bool lies_in(std::string_view part, std::string_view text) {
  for (const char byte : text) part.remove_prefix(part.starts_with(byte) ? 1 : 0);
  return part.empty();
}

}  // namespace

TEST_CASE("every variant finds a longest common subsequence") {
  test::every_variant lcs(ec::bundle_of<ec::lib::lcs>());
  const auto check = [&](const std::string& a, const std::string& b, std::size_t length) {
    INFO(a.size(), " and ", b.size());
    lcs.that_takes(std::tuple(a, b), [&](const auto& call) {
      const std::string found = call(a, b);
      CHECK(found.size() == length);
      CHECK((lies_in(found, a) && lies_in(found, b)));
    });
  };
  check("", "", 0);
  check("a", "", 0);
  check("a", "a", 1);
  check("abc", "xyz", 0);
  CHECK(ec::lib::lcs("XMJYAUZ", "MZJAWXU") == "MJAU");
  check(std::string(700, '\xff'), std::string(513, '\xff'), 513);
  std::mt19937_64 random(1);
  for (const auto& [first, second] :
       {std::pair(1U, 600U), {63U, 65U}, {256U, 257U}, {777U, 530U}}) {
    for (const unsigned letters : {2U, 256U}) {
      std::string a(first, 0);
      std::string b(second, 0);
      for (char& byte : a) byte = static_cast<char>(random() % letters);
      for (char& byte : b) byte = static_cast<char>(random() % letters);
      check(a, b, length_by_table(a, b));
    }
  }
  CHECK(lcs.unreached() == "");
}

TEST_CASE("every variant finds the closest pair") {
  const auto& bundle = ec::bundle_of<ec::lib::closest_pair>();
  test::every_variant closest(bundle);
  const auto check = [&](const points& given, double distance) {
    INFO(given.size(), " points");
    closest.skipped = given.size() > 2000 ? "all_pairs" : nullptr;
    closest.that_takes(std::tuple(given), [&](const auto& call) {
      const auto [first, second, found] = call(given);
      REQUIRE((first < second && second < given.size()));
      CHECK(found == distance);
      CHECK(found ==
            std::hypot(given[first].x - given[second].x, given[first].y - given[second].y));
    });
  };
  check({{0, 0}, {3, 4}}, 5);
  check({{-1e150, 0}, {1e150, 0}, {1e150, 1e-100}}, 1e-100);
  check(points(100, {1, 2}), 0);

  std::mt19937_64 random(1);
  for (const std::size_t n : {25U, 60U, 999U, 9000U}) {
    for (const std::size_t across : {std::size_t{1}, std::size_t{31}, n}) {
      points lattice(n);
      for (std::size_t i = 0; i < n; ++i) {
        const std::size_t row = i / across;
        lattice[i] = {20 * static_cast<double>(i % across), (20 * static_cast<double>(row)) - 1000};
      }
      std::ranges::shuffle(lattice, random);
      check(lattice, 20);
      lattice.push_back({lattice[n / 2].x - 3, lattice[n / 2].y + 4});
      check(lattice, 5);
    }
  }
  for (int round = 0; round < 40; ++round) {
    points scattered(30 + (random() % 200));
    for (point& each : scattered)
      each = {test::unit(random), test::unit(random) * std::pow(10, round % 5 - 2)};
    check(scattered, bundle.call(bundle.find("closest_of_all_pairs"), scattered).distance);
  }
  CHECK(closest.unreached() == "");
}

TEST_CASE("points that defeat the grid fall back") {
  points clustered{{-1e100, -1e100}, {1e100, 1e100}};
  for (int i = 0; i < 3000; ++i) clustered.push_back({0, i == 77 ? 77.5 : i});
  const auto& bundle = ec::bundle_of<ec::lib::closest_pair>();
  CHECK(test::message_of<ec::no_variant>([&] {
          bundle.call(bundle.find("closest_on_grid"), clustered);
        }) == test::has("too clustered"));
  CHECK(ec::lib::closest_pair(clustered).distance == 0.5);
}

TEST_CASE("closest_pair refuses too few points, and wild ones") {
  const auto refusal = [](const points& given) {
    return test::message_of<std::invalid_argument>([&] { ec::lib::closest_pair(given); });
  };
  CHECK(refusal({{1, 2}}) == "ec::lib::closest_pair: it needs two points, and has 1");
  CHECK(refusal({{1, 2}, {3, NAN}}) ==
        test::has("point 1 has a coordinate that is a NaN or beyond 1e150"));
  CHECK(refusal({{1e200, 2}, {3, 4}}) == test::has("point 0"));
}
