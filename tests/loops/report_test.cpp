// `ecbundle loops`
#include <nlohmann/json.hpp>

#include "tests/loops/toolchain.hpp"
#include "tests/support/check.hpp"

namespace {

using namespace test;
using nlohmann::json;

finished loops(const std::string& name, const std::string& text, words more = {"--json"}) {
  const scratch directory;
  directory.write(name, text);
  more.insert(more.begin(), {given("ECBUNDLE"), "loops", name});
  return run(more, {}, directory.path());
}

/// One field of each loop, with " | " between.
std::string column(const finished& ran, const char* field) {
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  std::string text;
  for (const json all = json::parse(ran.out); const json& each : all.at("loops")) {
    const json& value = each.at(field);
    text +=
        (text.empty() ? "" : " | ") + (value.is_string() ? value.get<std::string>() : value.dump());
  }
  return text;
}

const std::string heavy = R"(enum { WIDTH = 1024 };
void work(int);
void heavy(int height) {
  for (int i = 0; i < WIDTH; i++)
    for (int j = 0; j < height; j++)
      for (int k = 50; k < (WIDTH + height) / 2; k += 2) work(k);
})";

}  // namespace

TEST_CASE("trip counts and frequencies are in the source's names") {
  const finished ran = loops("heavy.c", heavy);
  CHECK(column(ran, "function") == "heavy | heavy | heavy");
  CHECK(column(ran, "line") == "4 | 5 | 6");
  CHECK(column(ran, "class") == "CT | RT | RT");
  CHECK(column(ran, "trip_count") ==
        "1024 | max(0, height) | (max(50, (height + 1024) / 2) - 49) / 2");
  CHECK(column(ran, "frequency") ==
        has("1024 | 1024 * max(0, height) | 1024 * max(0, height) * ("));
  CHECK(column(ran, "reason") == has("it calls work, which may have side effects, at line 6"));
  const json summary = json::parse(ran.out).at("summary");
  CHECK(summary.at("RT") == 2);
  CHECK(summary.at("movable") == 2);
  CHECK(summary.at("average_slack").at("blocks") > 1);
  CHECK(loops("heavy.c", heavy, {}).out == has("loops: 3; CT 1 (33%), RT 2 (67%), NC 0 (0%)"));

  std::string saved = "\xef\xbb\xbf";
  for (const char each : heavy) saved += each == '\n' ? "\r\n" : std::string(1, each);
  CHECK(loops("heavy.c", saved).out == ran.out);
}

TEST_CASE("each source loop has a record, whatever the optimiser would do with it") {
  const finished ran = loops("all.cpp", R"(#include <vector>
    struct node { node* next; };
    static void unused(int* a) { for (int i = 0; i < 4; ++i) a[i] = 0; }
    int length(node* p) { int n = 0; while (p) p = p->next, ++n; return n; }
    void scale(std::vector<float>& v) { for (std::size_t i = 0; i < v.size(); ++i) v[i] *= 2; }
    void empty(unsigned n) { for (unsigned i = 0; i < n; ++i) {} }
    void prefix(int* a, unsigned n) { for (unsigned i = 0; i < n; ++i) a[i + 1] += a[i]; }
    void triangle(float (*a)[512], unsigned long n) {
      for (unsigned long i = 0; i < n; ++i)
        for (unsigned long j = 0; j < i; ++j) a[i][j] = 1;
    })");
  CHECK(column(ran, "function") ==
        "unused | length | scale | empty | prefix | triangle | triangle");
  CHECK(column(ran, "class") == "CT | NC | RT | RT | RT | RT | RT");
  CHECK(column(ran, "trip_count") == "4 | null | v.size() | n | n | n | i");
  CHECK(column(ran, "frequency") == has("sum(i for each i)"));
  CHECK(column(ran, "parallel") == "true | false | true | true | false | true | true");
}

TEST_CASE("flags reach clang, and bad input is an error") {
  const std::string sum =
      "float f(float* a) { float s = 0; for (int i = 0; i < N; ++i) s += a[i]; return s; }";
  CHECK(column(loops("f.c", sum, {"--json", "--", "-DN=5"}), "reason") ==
        has("'s' is a floating-point reduction"));
  CHECK(column(loops("f.c", sum, {"--json", "--", "-DN=5", "-ffast-math"}), "parallel") == "true");
  CHECK(column(loops("none.c", ""), "line").empty());

  const finished broken = loops("f.c", sum);
  CHECK(broken.status == 1);
  CHECK(broken.out.empty());
  CHECK(broken.err == has("f.c:1:54: error: use of undeclared identifier 'N'"));
  const finished missing = run({given("ECBUNDLE"), "loops", "no such.c"});
  CHECK(missing.status == 1);
  CHECK(missing.err == has("no such.c"));
  CHECK(run({given("ECBUNDLE"), "loops"}).status == 2);
}
