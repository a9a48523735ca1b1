// The demo's reader.
#include "examples/demo/numbers.hpp"

#include <stdexcept>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using namespace std::string_literals;
using test::has;

namespace {

using options = std::vector<std::pair<const char*, const char*>>;
using integers = std::vector<std::int64_t>;
using reals = std::vector<double>;

demo::list parse(const std::string& text, const options& given = {}, bool rounds = false) {
  const test::scratch directory;
  directory.write("f", text);
  demo::request wanted{.file = directory.path() / "f", .rounds = rounds};
  for (const auto& [name, value] : given) REQUIRE(wanted.format.set(name, value) == "");
  return demo::read_numbers(wanted);
}

bool gives(const std::string& text, const demo::numbers& expected, const options& given = {}) {
  return parse(text, given).values == expected;
}

std::string complaint(const std::string& text, const options& given = {}) {
  return test::message_of<std::runtime_error>([&] { parse(text, given); });
}

}  // namespace

TEST_CASE("files as people save them give the same numbers") {
  for (const std::string& text : {"3\n-1\n20\n"s, "3\r\n-1\r\n20"s, "3\r-1\r20\r"s,
                                  "\xef\xbb\xbf"
                                  "3 -1\t+20"s,
                                  "3,-1,20"s, "3 , \u22121 ,20,"s, "3;-1;20;\n\n"s,
                                  "value\n\"3\"\n\"-1\"\n\"20\"\n"s, "# note\n3, -1, 20 # more"s,
                                  "\xff\xfe"
                                  "3\0\n\0-\0"
                                  "1\0 \0"
                                  "2\0"
                                  "0\0"s}) {
    INFO(text);
    CHECK(gives(text, integers{3, -1, 20}));
  }
  CHECK(gives("1.5,2e3,7", reals{1.5, 2000, 7}));
  CHECK(gives("x,y\n1,5\n2,25\n", integers{1, 5, 2, 25}));
  CHECK(gives("1,5\n2,-3\n4,7\n", integers{1, 5, 2, -3, 4, 7}));
  CHECK(gives("x,y\n1.5,5\n2,\"2,000\"\n", reals{1.5, 5, 2, 2000}));
  CHECK(gives("100 200 300", integers{100, 200, 300}));
  CHECK(gives("1 200\n3 40\n", integers{1, 200, 3, 40}));
  CHECK(gives("1'200\n3\u202f400\n", integers{1200, 3400}));
  CHECK(gives("\"1,5\";\"1.200\"", reals{1.5, 1200}));
}

TEST_CASE("what could be one number or several is refused, and options settle it") {
  for (const char* text : {"1,200, 3,400, 560\n", "1,5\n2,25\n", "1,234,567", "1,234.5", "1.234,5",
                           "1,000,2,050,500", "1,200\n3,400\n5,6,7\n", "1,5 2,5 1,2,3",
                           "1 200\n3 400\n", "1 200, 3 400, 560", "1 200;3 400"}) {
    INFO(std::string(text));
    CHECK(complaint(text) == has("f:1:1: '1"));
    CHECK(complaint(text) == has("could be one number or several; give --"));
  }
  CHECK(gives("1,200, 3,400, 560\n", integers{1200, 3400, 560}, {{"--decimal", "point"}}));
  CHECK(gives("1,200, 3,400, 560\n", reals{1.2, 3.4, 560}, {{"--decimal", "comma"}}));
  CHECK(gives("1,200, 3,400\n", integers{1, 200, 3, 400}, {{"--separator", ","}}));
  CHECK(gives("1 200\n3 400\n", integers{1, 200, 3, 400}, {{"--separator", " "}}));
  CHECK(
      gives("1 200, 3 400", integers{1200, 3400}, {{"--separator", ";"}, {"--decimal", "point"}}));
  CHECK(complaint("\"1,200\"\n") == has("could be 1200 or 1.200; give --decimal point"));
  CHECK(complaint("1.5\n\"2,5\"\n") == has("f:2:1: '2,5' needs a decimal comma, but line 1 needs"));
}

TEST_CASE("no whole number loses a digit unless that is asked for") {
  CHECK(gives("9007199254740993 -1", integers{9007199254740993, -1}));
  CHECK(gives("18446744073709551615\n9007199254740993\n5\n",
              std::vector<std::uint64_t>{UINT64_MAX, 9007199254740993, 5}));
  CHECK(gives("9007199254740992 0.5 1e22", reals{0x1p53, 0.5, 1e22}));
  for (const char* text :
       {"9007199254740993\n0.5", "18446744073709551615\n-1", "18446744073709551617"}) {
    INFO(std::string(text));
    CHECK(complaint(text) == has("f:1:1: "));
    CHECK(complaint(text) == has("give --round"));
  }
  CHECK((parse("9007199254740993\n0.5", {}, true).values == demo::numbers(reals{0x1p53, 0.5})));
  CHECK(parse("0.1000000000000000000001").notes == has("is the first to be rounded"));
}

TEST_CASE("what is not a number is refused with its place") {
  CHECK(complaint("1\n2 x3\n") == has("f:2:3: 'x3' is not a number"));
  CHECK(complaint("1\n#N/A\n") == has("f:2:1: '#N/A' is not a number"));
  CHECK(complaint("１２\n6\n") == has("f:1:1: '１２' is not a number"));
  CHECK(complaint("$5\n6\n") == has("f:1:1: '$5' is not a number"));
  CHECK(complaint("1\n2\nTotal 3\n") == has("--skip 3"));
  CHECK(gives("1\n2\nTotal 3\n", integers{1, 2}, {{"--skip", "3"}}));
  CHECK(complaint("1e999") == has("f:1:1"));
  CHECK(complaint("title\n") == has("no numbers"));
}

TEST_CASE("a heading in any script is left out, and mentioned") {
  for (const std::string heading :
       {"n/a", "Übersicht", "Значения", "数值", "(in metres)", "Q1 2024"}) {
    const demo::list read = parse(heading + "\n\n4\n");
    CHECK((read.values == demo::numbers(integers{4})));
    CHECK(read.notes == has("/f:1:1: '" + heading + "' is taken for a heading\n"));
  }
  CHECK(
      gives("\xdc"
            "bersicht\n4\n",
            integers{4}));
}

TEST_CASE("a line that may be a heading or numbers is refused") {
  CHECK(complaint("2021;2022\n5;6\n") == has("f:1:1: '2021' starts a line of years"));
  CHECK(gives("2021;2022\n5;6\n", integers{5, 6}, {{"--header", "1"}}));
  CHECK(gives("2021;2022\n5;6\n", integers{2021, 2022, 5, 6}, {{"--header", "0"}}));
  CHECK(complaint("x,y\nn/a,5\n1,2\n") == has("f:2:1: 'n/a,5' could be a heading"));
  CHECK(complaint("x\nabout 12\n1\n") == has("f:2:1: 'about 12' could be a heading"));
  CHECK(complaint("marks: 1 2 3\n4\n") == has("give --header 1"));
}
