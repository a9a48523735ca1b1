// What the demo writes.
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using test::has;

namespace {

struct folder : test::scratch {
  [[nodiscard]] test::finished sort_in_place(const std::string& text,
                                             const std::string& limits = "") const {
    write("n", text);
    return test::run({"sh", "-c", limits + R"("$0" n -o n >/dev/null)", test::given("DEMO")}, {},
                     path());
  }
};

}  // namespace

TEST_CASE_FIXTURE(folder, "every digit is written back") {
  CHECK(sort_in_place("18446744073709551615\n9007199254740993\n5\n").status == 0);
  CHECK(read("n") == "5\n9007199254740993\n18446744073709551615\n");
  CHECK(sort_in_place("0.30000000000000004; -1e-300").status == 0);
  CHECK(read("n") == "-1e-300\n0.30000000000000004\n");
}

TEST_CASE_FIXTURE(folder, "the input is whole after a write that fails") {
  std::string text;
  for (int i = 0; i < 2000; ++i) text += "1e14\n";
  const test::finished done = sort_in_place(text, "trap '' XFSZ; ulimit -f 4; ");
  CHECK(done.status == 1);
  CHECK(done.err == has("cannot write 'n': File too large"));
  CHECK(read("n") == text);
}

TEST_CASE_FIXTURE(folder, "the input is not replaced by less than it has") {
  for (const char* text : {"Marks\n2\n1\n", "2 # late\n1\n"}) {
    CHECK(sort_in_place(text).err == has("give -o another file"));
    CHECK(read("n") == text);
  }
}
