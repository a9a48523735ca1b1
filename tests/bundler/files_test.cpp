// Which files are read under which flags, and how the outputs are written.
#include "tests/bundler/tool.hpp"

using test::has;
namespace fs = std::filesystem;

namespace {

/// The variant that is found shows the value of WHICH.
struct project : test::workspace {
  project() {
    write("f.hpp", "#pragma once\n#include <ec/bundle.hpp>\nEC_BUNDLE int f();\n");
    write("f.cpp",
          "#include \"f.hpp\"\n#ifndef WHICH\n#define WHICH none\n#endif\nEC_VARIANT(f) int "
          "WHICH();\n");
  }

  [[nodiscard]] test::finished generate(const std::vector<std::string>& extra = {}) const {
    std::vector<std::string> arguments{"generate", "-o",    "out.cpp", "--depfile",
                                       "out.d",    "f.hpp", "f.cpp"};
    arguments.insert(arguments.end(), extra.begin(), extra.end());
    return ecbundle(arguments);
  }

  [[nodiscard]] std::string which(const std::vector<std::string>& extra = {}) const {
    const auto done = generate(extra);
    return done.status == 0 ? variants_in("out.cpp") : done.err;
  }
};

}  // namespace

TEST_CASE_FIXTURE(project, "flags come from the database, which the depfile lists") {
  CHECK(which() == "none");
  write("compile_commands.json",
        "\xef\xbb\xbf[\r\n" + entry("f.cpp", R"('-DWHICH=listed' \"-DX=a b\")") + "]\r\n");
  CHECK(which() == "listed");
  CHECK(read("out.d") == has("out.cpp: \\\n"));
  CHECK(read("out.d") == has("  compile_commands.json"));
  CHECK(read("out.d") == has("ec/bundle.hpp"));
  CHECK(which({"--", "-D", "WHICH=after_dashes"}) == "after_dashes");
}

TEST_CASE_FIXTURE(project, "of several entries, that of the output's target wins") {
  write("compile_commands.json", "[" + entry("f.cpp", "-DWHICH=other -o app2.p/f.o") + "," +
                                     entry("f.cpp", "-DWHICH=own -o app.p/f.o") + "," +
                                     entry("out.cpp", "-o app.p/out.o") + "]");
  CHECK(which() == "own");
}

TEST_CASE_FIXTURE(project, "a file with no entry takes the flags of the output") {
  write("compile_commands.json", "[" + entry("out.cpp", "-DWHICH=direct") + "]");
  CHECK(which() == "direct");
  write("app-unity0.cpp", "#include<out.cpp>\n#include<f.cpp>\n");
  write("compile_commands.json", "[" + entry("app-unity0.cpp", "-DWHICH=unity") + "]");
  CHECK(which() == "unity");
}

TEST_CASE_FIXTURE(project, "flags that clang does not know are dropped") {
  write("more.rsp", "-DWHICH=still_read\n");
  CHECK(which({"--", "-fipa-pta", "-march=no-such-cpu", "-mtune=intel", "-Wlogical-op", "-Werror",
               "-fplugin=missing.so", "-MD", "-MF", "stray.d", "@more.rsp"}) == "still_read");
  CHECK_FALSE(fs::exists(path() / "stray.d"));
}

TEST_CASE_FIXTURE(project, "a broken database is an error that names it") {
  for (const std::string& text : {std::string("[{"), std::string("{}"),
                                  std::string("[{\"file\": 3}]"), std::string(100'000, '[')}) {
    write("compile_commands.json", text);
    const auto done = generate();
    CHECK(done.status == 1);
    CHECK(done.err == has("error: compile_commands.json: "));
  }
}

TEST_CASE_FIXTURE(project, "an unchanged output is left untouched") {
  REQUIRE(generate().status == 0);
  const auto long_ago = fs::last_write_time(path() / "out.cpp") - std::chrono::hours(1);
  fs::last_write_time(path() / "out.cpp", long_ago);
  write("f.cpp", read("f.cpp") + "// a comment\n");
  REQUIRE(generate().status == 0);
  CHECK((fs::last_write_time(path() / "out.cpp") == long_ago));
  REQUIRE(generate({"--", "-DWHICH=changed"}).status == 0);
  CHECK((fs::last_write_time(path() / "out.cpp") != long_ago));
}

TEST_CASE_FIXTURE(project, "CRLF and a BOM change nothing") {
  REQUIRE(generate().status == 0);
  const std::string clean = read("out.cpp");
  for (const char* name : {"f.hpp", "f.cpp"}) {
    std::string saved = "\xef\xbb\xbf";
    for (const char c : read(name)) saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
    write(name, saved);
  }
  REQUIRE(generate().status == 0);
  CHECK(read("out.cpp") == clean);
}

TEST_CASE_FIXTURE(project, "a run defines only the bundles of the files that it is given") {
  write("g.cpp", "#include \"f.hpp\"\nEC_BUNDLE int g();\nEC_VARIANT(g) int g_only();\n");
  CHECK(ecbundle({"generate", "-o", "out.cpp", "g.cpp"}).status == 0);
  CHECK(variants_in("out.cpp") == "g_only");
  CHECK(ecbundle({"generate", "f.cpp"}).err ==
        has("declared in a file that this run was not given"));
}

TEST_CASE_FIXTURE(project, "a variant defined in two files is reported with both places") {
  write("one.cpp", "#include \"f.hpp\"\nEC_VARIANT(f) int twin() { return 1; }\n");
  write("two.cpp", read("one.cpp"));
  const std::string err = generate({"one.cpp", "two.cpp"}).err;
  CHECK(err == has("two.cpp:2:19: error: variant 'twin' is defined twice"));
  CHECK(err == has("one.cpp:2:19: note:"));
}

TEST_CASE_FIXTURE(project, "odd file names stay text") {
  write("a b#$\\x.cpp", "#include \"f.hpp\"\nEC_VARIANT(f) EC_REQUIRES(ec::cpu.avx) int odd();\n");
  REQUIRE(generate({"a b#$\\x.cpp"}).status == 0);
  CHECK(read("out.d") == has(R"(a\ b\#$$\x.cpp)"));
  CHECK(read("out.cpp") == has(R"({"a b#$\\x.cpp", 2})"));
}

TEST_CASE_FIXTURE(project, "bad files exit 1, and bad usage 2") {
  const auto missing = generate({"gone.cpp"});
  CHECK(missing.status == 1);
  CHECK(missing.err == has("gone.cpp: error: no such file"));
  const std::string source = read("f.cpp");
  CHECK(ecbundle({"generate", "-o", "f.cpp", "f.hpp", "f.cpp"}).status == 1);
  CHECK(read("f.cpp") == source);
  CHECK(ecbundle({"generate", "-o", "no/such/dir.cpp", "f.hpp", "f.cpp"}).err ==
        has("cannot write"));
  CHECK(ecbundle({}).status == 2);
  CHECK(ecbundle({"generat"}).status == 2);
  CHECK(ecbundle({"generate"}).status == 2);
  CHECK(ecbundle({"generate", "--nope", "f.cpp"}).status == 2);
  CHECK(ecbundle({"generate", "--help"}).status == 0);
}

TEST_CASE_FIXTURE(project, "list shows a library's bundles as this machine ranks them") {
  const auto text = ecbundle({"list", test::given("PLUGIN")});
  CHECK(text.status == 0);
  CHECK(text.out == has("plugin_answer()"));
  CHECK(text.out == has("1. answer_at_length"));
  CHECK(text.out == has("rank 3; NOT HERE: "));
  CHECK(text.out == has("2. answer_with_dma   ec::resource(\"dma\", 1); traits: quick"));
  CHECK(ecbundle({"list", "--json", test::given("PLUGIN")}).out == has("\"enabled\": false"));
  CHECK(ecbundle({"list", "gone.so"}).status == 1);
  CHECK(ecbundle({"list", "f.cpp"}).err == has("cannot load 'f.cpp'"));
}
