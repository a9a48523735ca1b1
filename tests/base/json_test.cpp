#include "base/files/json.hpp"

#include "tests/support/check.hpp"

using namespace ec::detail::files;

namespace {

std::string refusal(const std::string& text, const json_limits& most = {}) {
  return test::message_of<std::invalid_argument>([&] { json_document(text, 8, most); });
}

constexpr std::string_view none = "(nothing was thrown)";

}  // namespace

TEST_CASE("entries are counted, whatever they are and however they are nested") {
  for (const char* four : {"[1,2,3,4]", "[[1,2],[null,-4e+1]]", "[[],[],[],[]]",
                           R"([{},"]",[[1]]])", R"([1,/*,[5,*/2,"\",",4])"}) {
    INFO(std::string(four));
    const std::string text = std::string("{\"a\":\n") + four + "}";
    CHECK(refusal(text, {.entries = 4}) == none);
    CHECK(refusal(text, {.entries = 3}) == "'a' has more than 3 entries, at line 2");
  }
  CHECK(refusal(R"({"a":[1,2],"b":[3,4]})", {.entries = 2, .all_entries = 3}) ==
        "it has more than 3 entries in all, at line 1");
  CHECK(refusal(R"({"a":"b"})", {.strings_and_objects = 2}) ==
        "it has more than 2 strings and objects, at line 1");
}

TEST_CASE("a member does not hide another of the same name") {
  CHECK(refusal("{\"a\": 1,\n\"b\": {\"a\": 2},\n\"a\": 3}") == "'a' is there twice, at line 3");
  CHECK(refusal(R"([{"a": "a"}, {"a": 2}])") == none);
}

TEST_CASE("a huge string or number is refused") {
  const std::string digits((16 << 20) + 1, '1');
  CHECK(refusal(digits) == "a value is longer than 16 MiB, at line 1");
  CHECK(refusal('"' + digits) == "a value is longer than 16 MiB, at line 1");
}
