// Reading and writing plan files. version-N.json is a file of each released format: never edit one.
#include <nlohmann/json.hpp>
#include <random>

#include "tests/planning/fuzz_reader.hpp"
#include "tests/support/check.hpp"
#include "tests/support/locale.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace ec::detail;
using namespace ec::detail::planning;
using test::has;

std::string version_1() { return test::read(test::given("PLANS") + "/version-1.json"); }

std::string replaced(std::string text, const std::string& part, const std::string& with) {
  REQUIRE(text == has(part));
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + with.size())) {
    text.replace(at, part.size(), with);
  }
  return text;
}

std::string refusal(const std::string& text) {
  return test::message_of<bad_plan>([&] { parse_plan(text); });
}

TEST_CASE("a file of version 1 opens whole") {
  const plan_contents plan = parse_plan(version_1());
  CHECK(nlohmann::json::parse(plan_text(plan)) == nlohmann::json::parse(version_1()));
  const bundle_entry& bundle = plan.at(0).bundles.at(0);
  CHECK(bundle.inputs == 0xfedcba9876543210);
  CHECK(bundle.variants.at(0).profiles.at(0).points == time_curve{{0, 1.5e-6}, {4096, 250e-6}});
  CHECK(bundle.variants.at(0).profiles.at(1).resources == resource_set{0, "cuda:0", "A \"GPU\""});
  CHECK(bundle.variants.at(1).rejected == has("v[0] is 3"));
}

TEST_CASE("a file of version 2 opens whole") {
  const std::string text = test::read(test::given("PLANS") + "/version-2.json");
  const plan_contents plan = parse_plan(text);
  CHECK(nlohmann::json::parse(plan_text(plan)) == nlohmann::json::parse(text));
  CHECK(plan.at(0).bundles.at(0).variants.at(0).profiles.at(0).learned_from == 1200);
  CHECK(plan.at(0).bundles.at(0).variants.at(1).outrun);
  CHECK(plan.at(0).bundles.at(1).meter == "joules");
}

TEST_CASE("a file reads the same as editors and other tools save it") {
  for (const std::string& text :
       {"\xef\xbb\xbf" + replaced(version_1(), "\n", "\r\n"), replaced(version_1(), "\n", ""),
        replaced(version_1(), "\"cores\": 4", "\"note\": [1],\t\"cores\": 4.0"),
        replaced(version_1(), "fedcba", "FEDCBA")}) {
    CHECK(plan_text(parse_plan(text)) == plan_text(parse_plan(version_1())));
  }
}

TEST_CASE("a file is read and written the same in every locale" *
          doctest::skip(!test::foreign_locale::is_installed())) {
  const std::string expected = plan_text(parse_plan(version_1()));
  const test::foreign_locale abroad;
  CHECK(plan_text(parse_plan(version_1())) == expected);
}

TEST_CASE("a refusal names the cause and the place") {
  const std::string good = version_1();
  CHECK(refusal(" \n") == "it is empty");
  CHECK(refusal("[1, 2]") == "it is not a plan file");
  CHECK(refusal(std::string("\xff\xfe{\0", 4)) == has("UTF-16"));
  CHECK(refusal("{oops}") == has("line 1, column 2"));
  CHECK(refusal(good + '\0' + good) == has("is zero"));
  CHECK(refusal(std::string(1'000'000, '[')) == "it nests more than 16 deep, at byte 16");
  CHECK(refusal("/* \" */ // \"\n" + std::string(1'000'000, '[')) ==
        has("nests more than 16 deep"));
  CHECK(refusal(replaced(good, "\"version\": 1", "\"version\": 3")) ==
        has("version 3, which is newer"));
  CHECK(refusal(replaced(good, "[4096,0.00025]]", "[4096,-1]]")) ==
        has("machines[0].bundles[0].variants[0].profiles[0].points[1][1] is '-1', not a number "
            "from"));
  CHECK(refusal(replaced(good, "[4096,0.00025]]", "[0,1]]")) ==
        has("points is not in ascending order"));
  CHECK(refusal(replaced(good, "\"axes\"", "\"axis\"")) == has("bundles[0].axes is missing"));
  CHECK(refusal(replaced(good, "0.25", "1e999")) == has("too large"));
}

TEST_CASE("a file cut short anywhere is called truncated") {
  const std::string whole = version_1();
  for (std::size_t size = 1; size + 1 < whole.size(); ++size) {
    CHECK(refusal(whole.substr(0, size)) == has("truncated"));
  }
}

TEST_CASE("random damage is refused or harmless") {
  const std::string whole = version_1();
  const std::array<std::string, 12> splinters{"",     "null", "-1", "1e308", "[]", "{}",
                                              "\"\"", "0",    ",",  "\xff",  "[[", "1e-320"};
  std::mt19937 random(1);
  std::array<std::size_t, 3> outcomes{};
  for (int round = 0; round < 3000; ++round) {
    std::string text = whole;
    for (auto edits = 1 + (random() % 2); edits > 0; --edits) {
      // Mostly a whole value, since the parser would catch nearly all else.
      const std::size_t begin =
          std::min(text.find_first_of(":[,", random() % text.size()), text.size() - 1) + 1;
      const std::size_t length =
          random() % 4 != 0 ? text.find_first_of(",]\n", begin) - begin : random() % 40;
      text.replace(begin, length, splinters[random() % splinters.size()]);
    }
    ++outcomes[static_cast<std::size_t>(test::try_to_read(text))];
  }
  CHECK(outcomes[0] > 100);
  CHECK(outcomes[1] > 100);
  CHECK(outcomes[2] == 0);
}

}  // namespace
