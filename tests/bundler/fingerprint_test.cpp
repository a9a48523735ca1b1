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

/// For each variant that has them: that of its code, and that of its reach.
std::vector<std::string> fingerprints_in(const std::string& generated) {
  std::vector<std::string> found;
  for (std::size_t at = 0; (at = generated.find("}, 0x", at)) != std::string::npos; ++at) {
    const std::string both = generated.substr(at + 3, generated.find('}', at + 1) - at - 3);
    if (!both.starts_with("0x0U")) found.push_back(both);
  }
  return found;
}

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
  const std::vector<std::string> found = fingerprints_in(done.out);
  return {found.at(0), found.at(1)};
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

/// Each has a place, marked @, where `before` becomes `after`.
struct edit {
  std::string declarations;
  std::string body;
  std::string before = "0";
  std::string after = "1";
};

const edit hidden_edits[] = {
    {"#define C @", "return x + C;", "'a'", "'b'"},
    {"#define NARROW @", "return static_cast<NARROW>(x);", "int", "signed char"},
    {"template <class T> int g(T) { return 0; } template <> int g(int) { return @; }",
     "return g(x);"},
    {"template <class> struct t { enum { v }; }; template <> struct t<int> { enum { v = @ }; };"
     "template <class T> int g(T) { return t<T>::v; }",
     "return g(x);"},
    {"@ g(int x) { return x; }", "return g(x);", "int", "signed char"},
    {"constexpr @ big = 300;", "return big;", "int", "long"},
    {"struct g { int& r; ~g(); }; g::~g() { r += @; }", "{ g guard{x}; } return x;"},
    {"struct b { virtual int m() = 0; }; struct d : b { int m() override; }; int d::m() { return "
     "@; }",
     "d made; b& any = made; return any.m();"},
    {"struct w {}; template <class T> int g(T a) { return a + a; } int operator+(w, w) { return @; "
     "}",
     "return g(w{});"},
    {"struct s { int m(); }; int s::m() { return @; } template <class T> int g(T a) { return "
     "a.m(); }",
     "return g(s{});"},
    {"template <class T> int g(T a) { return late(a); } struct s {}; int late(s) { return @; }",
     "return g(s{});"},
    {"struct k {}; bool operator<(k, k) { return @; }", "return std::less<k>()(k{}, k{});"},
    {"struct k {}; } template <> struct std::hash<SPACE::k> { int operator()(SPACE::k) { return @; "
     "} };"
     "namespace SPACE {",
     "std::unordered_set<k>* none = nullptr; return none != nullptr;"},
    {"int g(int d = @); int g(int d) { return d; }", "return g();"},
    {"extern \"C\" int in_c(int);", "return in_c(x);"},
    {"extern \"C\" int in_assembly(int);", "return in_assembly(x);"}};

/// The fingerprints of each variant.
std::vector<std::string> with_hidden_edits(bool are_made, const std::string& more = "") {
  std::string code =
      more + "#include <cassert>\n#include <ec/bundle.hpp>\n#include <unordered_set>\n";
  int number = 10;
  for (auto [declarations, body, before, after] : hidden_edits) {
    if (const auto at = declarations.find('@'); at != std::string::npos)
      declarations.replace(at, 1, are_made ? after : before);
    code += "#undef SPACE\n#define SPACE n" + std::to_string(number++) + "\nnamespace SPACE {\n";
    code += declarations + "\nEC_BUNDLE EC_METRIC(x) int f(int x);\n";
    code += "EC_VARIANT(f) int v(int x) { assert(x > 0); " + body + " }\n}\n";
  }
  const test::workspace files;
  files.write("f.cpp", code);
  files.write("g.c", std::string("int in_c(int x) { return x + ") + (are_made ? "1" : "0") + "; }");
  files.write("h.S",
              std::string(".globl in_assembly\nin_assembly: ret") + (are_made ? "; nop" : ""));
  const test::finished done = files.ecbundle({"generate", "-o", "out.cpp", "f.cpp", "g.c", "h.S"});
  REQUIRE_MESSAGE(done.status == 0, done.err);
  std::vector<std::string> found = fingerprints_in(files.read("out.cpp"));
  for (std::string& each : found) each = each.substr(each.find(','));
  REQUIRE(found.size() == std::size(hidden_edits));
  return found;
}

TEST_CASE("an edit counts even if the variant does not name what is edited") {
  const std::vector<std::string> before = with_hidden_edits(false);
  const std::vector<std::string> edited = with_hidden_edits(true);
  for (std::size_t i = 0; i < before.size(); ++i)
    CHECK_MESSAGE(before[i] != edited[i], hidden_edits[i].declarations);
  CHECK(test::joined(with_hidden_edits(false, "\n\nint unrelated() { return 1; }\n")) ==
        test::joined(before));
}

#ifdef __x86_64__
TEST_CASE("fingerprints are those in the plans of release 0.1.0") {
  const test::workspace files;
  files.write("d.hpp", R"cpp(#include <ec/mapreduce.hpp>
#include <ec/specialize.hpp>
                             EC_BUNDLE
                             EC_METRIC(v.size())
                             void twice(std::span<const int> v, std::span<int> out);
                             EC_MAPREDUCE(twice) inline auto mapped(std::span<const int> v, std::span<int> out) {
                               return v | ec::mr::map([](auto x) { return x + x; }) | ec::mr::store(out);
                             }
                             inline void code(int by, ec::gen::span<const int> v, ec::gen::span<int> out) {
                               ec::gen::for_each(v.size(), [&](ec::gen::index i) { out[i] = by * v[i]; });
                             }
                             EC_GENERATOR(twice) inline auto generated(std::span<const int> v, std::span<int> out) {
                               return ec::gen::specialize<code>(2).call(v, out);
                             }
                             EC_VARIANT(twice)
                             EC_REQUIRES(v.size() > 8)
                             [[gnu::target("avx2,fma")]]
                             inline void wide(std::span<const int> v, std::span<int>) {}
  )cpp");
  const test::finished done = files.ecbundle({"generate", "d.hpp", "--", "-O2"});
  REQUIRE_MESSAGE(done.status == 0, done.err);
  for (const char* stored :
       {"0x2c88d5d5d15c28c5", "0x686b227e616cdf1e", "0xaea4eb58e23449a7", "0xb86062ec1d2ae373",
        "0xc9bb9772b4555948", "0x4493e53609e4e826", "0x2a8758e67032d3b6", "0xf335d6ac3fe08784",
        "0xe26437b3f18db2ca", "0x71e7b1d564d82207"})
    CHECK(done.out == test::has(stored));
}
#endif

}  // namespace
