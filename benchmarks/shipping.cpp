// What ecbundle adds to a library, to a program's start, and to a build.
// usage: shipping-benchmark ECBUNDLE SOURCE_ROOT RUNTIME
#include <fmt/format.h>

#include <random>

#include "base/clock.hpp"
#include "benchmarks/ratios.hpp"
#include "tests/support/process.hpp"

namespace {

class harness {
 public:
  harness(const std::filesystem::path& tool, const std::filesystem::path& root,
          const std::filesystem::path& runtime)
      : variables_{"TOOL=" + tool.string(), "ROOT=" + root.string(),
                   "CPATH=" + (root / "include").string(), "LIB=" + runtime.parent_path().string(),
                   "LD_LIBRARY_PATH="} {}

  /// Beside the dispatcher that one would write by hand, which has no variables.
  void standalone() {
    here_.write("by_hand.c", R"(
      #include "adler32.h"
      typedef uint32_t checksum(uint32_t, const void*, size_t);
      checksum adler32_avx2, crc32c_sse42, crc32c_portable;
      uint32_t tinysum_adler32(uint32_t sum, const void* data, size_t size) {
        return (size >= 32 && __builtin_cpu_supports("avx2") ? adler32_avx2 : adler32_portable)(sum, data, size);
      }
      uint32_t tinysum_crc32c(uint32_t crc, const void* data, size_t size) {
        return (__builtin_cpu_supports("sse4.2") ? crc32c_sse42 : crc32c_portable)(crc, data, size);
      })");
    here_.write(
        "once.c",
        "#include \"tinysum.h\"\nint main(void) { return tinysum_crc32c(0, \"a\", 1) == 0; }");
    shell(R"(for each in ours hand; do
        cp -r "$ROOT/examples/c_library" $each
        [[ $each == ours ]] || cp by_hand.c $each/src/dispatch.c
        make -C $each LDFLAGS=-s
        gcc -O2 -I$each/include once.c $each/build/libtinysum.so -Wl,-rpath,$each/build -o $each/once
      done)");
    judge("examples/c_library: stripped, over one dispatched by hand",
          (number("stat -c %s ours/build/*.so") - number("stat -c %s hand/build/*.so")) / 1000, 6,
          " KB");
    judge("  of which code and data",
          (code_and_data("ours/build/*.so") - code_and_data("hand/build/*.so")) / 1000, 6, " KB");
    judge("  instructions to start and make a call",
          instructions("ours/once") - instructions("hand/once"), 5, " K");
  }

  /// Linked as pkg-config has it.
  void start() {
    here_.write("main.cpp",
                "#include <string>\nint f(int);\nint main(int count, char** words) {\n"
                "  return std::string(words[0]).append(100, 'x').empty() || (count > 1 && f(count) "
                "== 0); }");
    here_.write("plain.cpp", "int f(int x) { return x; }");
    here_.write("bundle.cpp",
                "#include <ec/bundle.hpp>\nEC_BUNDLE int f(int x);\nEC_VARIANT(f) int a(int x) { "
                "return x; }\n"
                "EC_VARIANT(f) EC_REQUIRES(ec::cpu.avx2, x > 1) int b(int x) { return x; }");
    shell(R"("$TOOL" generate -o wrapper.cpp bundle.cpp --
        g++ -std=c++20 -O2 main.cpp plain.cpp -o plain
        g++ -std=c++20 -O2 main.cpp bundle.cpp wrapper.cpp -Wl,-lstdc++ "$LIB/libecbundle.so.0" -Wl,-rpath,"$LIB" -o bundled)");
    judge("the full runtime: instructions to start",
          instructions("./bundled") - instructions("./plain"), 100, " K");
    judge("  and to make a first call",
          instructions("./bundled call") - instructions("./plain call"), 0, " K");
  }

  /// As in VOLK: kernels of many signatures, for each CPU level both aligned and not.
  void many_wrappers() {
    constexpr std::array types{"float",   "double",  "int8_t",  "int16_t",
                               "int32_t", "uint8_t", "uint32_t"};
    std::mt19937 random(1);
    std::string header = "#pragma once\n#include <cstdint>\n#include <ec/bundle.hpp>\n";
    std::string source = "#include \"many.hpp\"\n";
    for (int b = 0; b < 156; ++b) {
      const char* in = types.at(random() % types.size());
      const std::array more{std::string(), fmt::format(", const {}* other", in),
                            std::string(", float scale")};
      const std::string& third = more.at(random() % more.size());
      const std::string parameters = fmt::format("({}* out, const {}* in{}, unsigned n)",
                                                 types.at(random() % types.size()), in, third);
      header += fmt::format("EC_BUNDLE EC_METRIC(n) void kernel_{}{};\n", b, parameters);
      const auto add = [&](const std::string& name, const std::string& clauses) {
        source += fmt::format(
            "EC_VARIANT(kernel_{0}) {1}\nvoid kernel_{0}_{2}{3} {{ out[n] = in[0]; }}\n", b,
            clauses, name, parameters);
      };
      add("generic", "");
      if (b < 108) add("neon", "EC_REQUIRES(ec::cpu.neon)");
      for (const auto& [level, bytes] : {std::pair("sse2", 16), {"avx", 32}, {"avx2", 32}}) {
        add(fmt::format("u_{}", level), fmt::format("EC_REQUIRES(ec::cpu.{})", level));
        add(fmt::format("a_{}", level),
            fmt::format("EC_REQUIRES(((uintptr_t)out | (uintptr_t)in) % {} == 0, ec::cpu.{})",
                        bytes, level));
      }
    }
    here_.write("many.hpp", header);
    here_.write("many.cpp", source);
    shell(R"("$TOOL" generate -o wrappers.cpp --details details.cpp many.hpp many.cpp --)");
    const auto compile = [&](const std::string& file) {
      const double begun = ec::detail::now();
      shell("g++ -std=c++20 -O2 -fPIC -c " + file);
      return ec::detail::now() - begun;
    };
    judge("156 bundles, 1,200 variants: compiling the wrappers", compile("wrappers.cpp"), 0, " s");
    judge("  and the details, which is all after an edit to a body", compile("details.cpp"), 0,
          " s");
    judge("  code and data", (code_and_data("wrappers.o") + code_and_data("details.o")) / 1000,
          1070.0 / 3, " KB");
    judge("  bss", number("size wrappers.o | awk 'NR == 2 { print $3 }'") / 1000, 1280.0 / 3,
          " KB");
  }

  bool are_met = true;

 private:
  std::string shell(const std::string& script) {
    const test::finished done = test::run({"bash", "-ec", script}, variables_, here_.path());
    if (done.status != 0) throw std::runtime_error(script + "\n" + done.err);
    return done.out;
  }

  double number(const std::string& script) { return std::stod(shell(script)); }
  double code_and_data(const std::string& file) {
    return number("size " + file + " | awk 'NR == 2 { print $1 + $2 }'");
  }
  /// In thousands.
  double instructions(const std::string& command) {
    return number("valgrind --tool=callgrind --callgrind-out-file=counts " + command +
                  "; sed -n 's/^summary://p' counts") /
           1000;
  }

  void judge(const char* what, double figure, double target, const char* unit) {
    are_met = bench::judge(what, figure, target, unit) && are_met;
  }

  std::vector<std::string> variables_;
  test::scratch here_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  using std::filesystem::absolute;
  harness runs(absolute(argv[1]), absolute(argv[2]), absolute(argv[3]));
  runs.standalone();
  runs.start();
  runs.many_wrappers();
  return runs.are_met ? 0 : 1;
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 1;
}
