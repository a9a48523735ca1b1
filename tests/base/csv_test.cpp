#include "base/files/csv.hpp"

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using namespace ec::detail::files;
using test::has;

namespace {

/// "LINE:[FIELD][FIELD] " for each record, or else the error.
std::string records_in(const std::string& text, const table_format& format = {}) try {
  const test::scratch directory;
  directory.write("f", text);
  std::string all;
  for (const record& each : read_csv(directory.path() / "f", 1, format).records) {
    all += std::to_string(each.line) + ":";
    for (const std::string& field : each.fields) all += "[" + field + "]";
    all += " ";
  }
  return all;
} catch (const std::runtime_error& failure) {
  return failure.what();
}

/// The last of `all`, when they are the numbers of a file.
std::string plain(const std::vector<const char*>& all, bool point_is_usual = true) try {
  numeral_reader reader({}, point_is_usual);
  for (std::size_t i = 0; i < all.size(); ++i) reader.notice(all[i], i + 1);
  return reader.plain(all.back());
} catch (const std::invalid_argument& failure) {
  return failure.what();
}

}  // namespace

TEST_CASE("quotes enclose a whole field, and are otherwise its text") {
  CHECK(records_in("1,\"a, \"\"b\"\"\nc\"\n2, \"\" \n") == "1:[1][a, \"b\"\nc] 3:[2][] ");
  CHECK(records_in("1,\"urgent\" per Bob\n2,ok\n") == "1:[1][\"urgent\" per Bob] 2:[2][ok] ");
  CHECK(records_in("\"a\" or \"b\",1\n5\" pipe,2\n") == "1:[\"a\" or \"b\"][1] 2:[5\" pipe][2] ");
}

TEST_CASE("no quote swallows rows") {
  for (const char* text : {"0,a\n1,\"open\n2,b\n3,c\n", "0,a\n1,\"open", "0,a\n1,\"open\n2,6\"\n",
                           "0,a\n1,\"\n2,\"\n", "0,a\n1,\"a, b\" c\n", "0,a\n1,\"a\n2,\"b\"\n"}) {
    INFO(std::string(text));
    CHECK(records_in(text) == has("/f:2: "));
    CHECK(records_in(text) == has("--quotes text"));
  }
  const char* dittos = "1,\"\n2,\"\n";
  CHECK(records_in(dittos, {.quotes_enclose = false}) == "1:[1][\"] 2:[2][\"] ");
  CHECK(records_in(dittos, {.quotes_enclose = true}) == "1:[1][2,] ");
}

TEST_CASE("the separator is the one that leaves numbers whole") {
  CHECK(records_in("1,5;2,5\n") == "1:[1,5][2,5] ");
  CHECK(records_in("1,2,a;b;c;d\n") == "1:[1][2][a;b;c;d] ");
  CHECK(records_in("A title, with commas, too\na\t1\n") ==
        "1:[A title, with commas, too] 2:[a][1] ");
  CHECK(records_in("sep=:\n1:2,3\n") == "2:[1][2,3] ");
  CHECK(records_in(" 1   2\n", {.separator = ' '}) == "1:[1][2] ");
}

TEST_CASE("lines that are skipped keep their numbers") {
  table_format format;
  CHECK(format.set("--skip", "1-2,4") == "");
  CHECK(records_in("\"a\nb\n3\n4\n5", format) == "3:[3] 5:[5] ");
  for (const char* lines : {"0", "3-2", "x", "1-"})
    CHECK(format.set("--skip", lines) == has("1-3,9"));
}

TEST_CASE("a file has one decimal mark") {
  CHECK(plain({"1,234.5"}) == "1234.5");
  CHECK(plain({"\u22121.234,5"}) == "-1234.5");
  CHECK(plain({"12,34,567"}) == "1234567");
  CHECK(plain({"0.5", "1,200"}) == "1200");
  CHECK(plain({"0,5", "1.200"}) == "1200");
  CHECK(plain({"1.200"}) == "1.200");
  CHECK(plain({"1.200"}, false) == has("could be 1.200 or 1200"));
  CHECK(plain({"1,200"}) == has("could be 1200 or 1.200"));
  CHECK(plain({"0.5", "0,5"}) == "needs a decimal comma, but line 1 needs a decimal point");
  for (const char* text : {"1,2,3", "1.2.2021", "12 34", "--1", "0x10", "(5)", ""})
    CHECK(plain({text}) == "is not a plain number");
}
