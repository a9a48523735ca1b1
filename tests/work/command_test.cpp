// `ecbundle partition`
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using test::has;

namespace {

test::finished partition(const std::string& text, std::vector<std::string> more = {"--json"}) {
  const test::scratch directory;
  directory.write("p.json", text);
  more.insert(more.begin(), {test::given("ECBUNDLE"), "partition", "p.json"});
  return test::run(more, {}, directory.path());
}

const std::string two = R"({"work": [[2, null], [9, 3]], "setup": [[1, null], [9, 0]]})";

}  // namespace

TEST_CASE("it prints the allocation") {
  const std::string expected = partition(two).out;
  CHECK(expected == has(R"({"makespan": 3, "lower_bound": )"));
  CHECK(expected == has("[\n  [1, 0],\n  [0, 1]]}"));
  CHECK(partition("\xef\xbb\xbf" + two + "\r\n").out == expected);
  CHECK(partition(two, {"--method", "MILP", "--time-limit", "1"}).out == has("makespan 3 s"));
  CHECK(partition(two, {"--method", "best"}).out == has("makespan 21 s"));
  CHECK(partition(R"({"Work": [[1]], "setups": [[1]]})").err == has("ignoring 'setups'"));
  CHECK(partition(R"({"work": [[], []]})").out == has(R"("makespan": 0)"));
  CHECK(
      partition(R"({"work": [[2], [2]], "limits": [{"name": "j", "most": 0, "work": [[0], [1]]}]})")
          .out == has(R"("makespan": 2)"));
}

TEST_CASE("bad input is named") {
  const std::pair<std::string, const char*> cases[] = {
      {R"({"work": [[1, 2], [3]]})", "work[1] has 1 entries, and work[0] has 2"},
      {R"({"work": [[1, -2]]})", "work[0][1] is negative"},
      {R"({"work": [[1]], "setup": [[-1]]})", "setup[0][0] is negative"},
      {R"({"work": [[1]], "setup": [[null]]})", "setup[0][0] is not a number"},
      {R"({"work": [[1]], "setup": []})", "setup is an array, not one with a row"},
      {R"({"work": [[1, null], [1, null]]})", "task 1 can run nowhere"},
      {R"({"work": [[1, "2"]]})", "work[0][1] is '\"2\"', not a number"},
      {R"({"work": [1]})", "work[0] is '1', not an array"},
      {R"({"work": []})", "work has no platforms"},
      {"{}", "work is missing"},
      {R"({"work": [[1]], "work": [[2]]})", "'work' is there twice, at line 1"},
      {"{\"work\":\n[[1,]]}", "line 2"},
      {std::string(100'000, '['), "nests more than 32 deep"}};
  for (const auto& [text, message] : cases) {
    const test::finished ended = partition(text);
    CHECK(ended.status == 1);
    CHECK(ended.err == has("p.json: "));
    CHECK(ended.err == has(message));
  }
  CHECK(partition(two, {"--method", "fastest"}).status == 2);
  CHECK(partition(two, {"--time-limit", "-1"}).status == 2);
}

TEST_CASE("a problem past the limit of entries is refused before it is parsed") {
  std::string entries;
  for (int i = 0; i <= 1 << 22; ++i) entries += "1,";
  // The parser would say that these are truncated.
  CHECK(partition(R"({"work": [[)" + entries).err == has("'work' has more than 4194304 entries"));
  CHECK(partition(R"({"work": [[1]], "setup": [[)" + entries).err == has("'setup' has more than"));
}
