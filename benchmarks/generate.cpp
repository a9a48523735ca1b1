// How long `ecbundle generate` takes, beside g++ -O2 on the same files, and how it grows.
// usage: generate-benchmark ECBUNDLE SOURCE_ROOT
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "benchmarks/ratios.hpp"
#include "tests/support/process.hpp"

namespace {

using words = std::vector<std::string>;

words operator+(words a, const words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

double seconds(const words& command, const test::scratch& in) {
  const auto start = std::chrono::steady_clock::now();
  const test::finished done = test::run(command, {}, in.path());
  if (done.status != 0) throw std::runtime_error(command.front() + " failed:\n" + done.err);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Ten variants for each bundle: five by size, three by CPU, a threaded one and a portable one.
void write_bundles(const test::scratch& into, int count) {
  std::string header = "#pragma once\n#include <ec/bundle.hpp>\n#include <span>\n";
  std::string source = "#include \"many.hpp\"\n";
  for (int b = 0; b < count; ++b) {
    const std::string name = "f" + std::to_string(b);
    header += "EC_BUNDLE float " + name + "(std::span<const float> v);\n";
    words clauses{"v.size() >= 64, ec::cpu.sse4_2", "v.size() >= 64, ec::cpu.avx2",
                  "v.size() % 16 == 0, ec::cpu.avx512f", "v.size() >= 1 << 20, ec::cores(2)",
                  "true"};
    for (int shift = 1; shift <= 5; ++shift)
      clauses.push_back("v.size() < " + std::to_string((b + 1) << shift));
    for (std::size_t v = 0; v < clauses.size(); ++v) {
      source.append("EC_VARIANT(" + name + ") EC_REQUIRES(" + clauses[v] + ")\nfloat ");
      source.append(name + "_" + std::to_string(v) +
                    "(std::span<const float> v) {\n  float sum = ");
      source.append(std::to_string(b) + "." + std::to_string(v) +
                    "F;\n  for (float x : v) sum += x;\n  return sum;\n}\n");
    }
  }
  into.write("many.hpp", header);
  into.write("many.cpp", source);
}

struct harness {
  std::string tool;
  std::string root;
  test::scratch here{};
  bool met = true;

  [[nodiscard]] words flags() const {
    return {"-std=c++20", "-O2", "-I" + root + "/include", "-I" + root + "/examples/highway"};
  }

  [[nodiscard]] double generate(const words& files) const {
    return seconds(words{tool, "generate", "-o", "out.cpp"} + files + words{"--"} + flags(), here);
  }

  /// g++ compiles only the source; the tool is given the header as well.
  void compare(const std::string& name, const std::string& header, const std::string& source) {
    std::vector<double> ours;
    std::vector<double> theirs;
    std::vector<double> ratios;
    for (int pass = 0; pass < 7; ++pass) {
      ours.push_back(generate({header, source}));
      theirs.push_back(seconds(words{"g++", "-c", source} + flags(), here));
      ratios.push_back(ours.back() / theirs.back());
    }
    bench::judge((name + ": generate").c_str(), median(ours), 0, " s");
    bench::judge((name + ": g++ -O2").c_str(), median(theirs), 0, " s");
    met = bench::judge((name + ": generate / g++ -O2").c_str(), median(ratios), 0.6, "x") && met;
  }

  double time_bundles(int count) {
    write_bundles(here, count);
    const words files{"many.hpp", "many.cpp"};
    return median({generate(files), generate(files), generate(files)});
  }

  void scale() {
    const double hundred = time_bundles(100);
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);  // The largest child so far, and all have been the tool.
    met = bench::judge("1,000 variants in 100 bundles", hundred, 5, " s") && met;
    met = bench::judge("1,000 variants: peak memory",
                       static_cast<double>(children.ru_maxrss) / 1024, 500, " MB") &&
          met;
    met = bench::judge("400 bundles / 100 bundles", time_bundles(400) / hundred, 4, "x") && met;
  }
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  harness runs{std::filesystem::absolute(argv[1]), std::filesystem::absolute(argv[2])};
  runs.scale();
  const std::string examples = runs.root + "/examples/";
  runs.compare("examples/stats", examples + "stats/stats.hpp", examples + "stats/sum.cpp");
  runs.compare("examples/highway", examples + "highway/dot.hpp", examples + "highway/dot.cpp");
  write_bundles(runs.here, 100);
  runs.compare("1,000 variants", "many.hpp", "many.cpp");
  return runs.met ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
