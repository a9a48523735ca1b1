// Which edits make a plan stale.
#include "tests/bundler/tool.hpp"

namespace {

const std::string source = R"(#include <ec/bundle.hpp>
#define UNROLL 4
constexpr int bias = 1;
int elsewhere(int n);
template <class T> T twice(T n) { return n + n; }
EC_BUNDLE EC_METRIC(n) int f(int n);
EC_VARIANT(f) int a(int n) { return n * UNROLL + bias; }
EC_VARIANT(f) EC_REQUIRES(true) int b(int n) { return twice(n) + elsewhere(n); }
)";

struct fingerprints {
  std::string a;
  std::string b;
};

fingerprints after(const std::string& part, const std::string& with,
                   const std::string& flag = "-O2") {
  const test::workspace files;
  for (auto [name, text] : {std::pair<std::string, std::string>("f.cpp", source),
                            {"g.cpp", "int elsewhere(int n) { return n - 7; }"}}) {
    if (const auto at = text.find(part); at != std::string::npos)
      text.replace(at, part.size(), with);
    files.write(name, text);
  }
  const test::finished done = files.ecbundle({"generate", "f.cpp", "g.cpp", "--", "-O2", flag});
  REQUIRE(done.status == 0);
  const auto first = done.out.find("{0x");
  return {done.out.substr(first, 20), done.out.substr(done.out.find("{0x", first + 1), 20)};
}

TEST_CASE("a fingerprint covers what a variant reaches, and nothing else") {
  const fingerprints before = after("", "");
  const auto changed = [&](const fingerprints& now) {
    return std::string(now.a != before.a ? "a" : "") + (now.b != before.b ? "b" : "");
  };
  CHECK(changed(after("{ return n * UNROLL", "{\r\n  // Why.\r\n  return n*UNROLL", "-fPIC"))
            .empty());
  CHECK(changed(after("UNROLL 4", "UNROLL 8")) == "a");
  CHECK(changed(after("bias = 1", "bias = 2")) == "a");
  CHECK(changed(after("n + n", "n << 1")) == "b");
  CHECK(changed(after("n - 7", "n - 8")) == "b");
  CHECK(changed(after("", "", "-O3")) == "ab");
}

}  // namespace
