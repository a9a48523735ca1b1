// usage: loops-benchmark CLANG PLUGIN SOURCE_ROOT [PATTERN]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ec/setting.hpp>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <utility>

#include "benchmarks/loops/patterns.hpp"
#include "benchmarks/race.hpp"
#include "benchmarks/ratios.hpp"
#include "tests/support/process.hpp"

namespace {

using namespace stereo;

struct extent {
  int width;
  int height;
};

/// The first is far too small to share out.
constexpr extent sizes[] = {{48, 32},     {720, 480},   {1280, 720},
                            {1920, 1080}, {3840, 2160}, {7680, 4320}};

class workspace {
 public:
  workspace() {
    std::minstd_rand random;
    for (std::uint8_t& each : std::span(&images_[0][0][0], 6 * sizeof(image)))
      each = static_cast<std::uint8_t>(random() >> 8);
  }

  /// Of all that a pattern leaves behind.
  std::uint64_t checksum(const pattern& one, extent size) {
    const std::span cells(&planes_[0][0][0], (disparities + 2) * sizeof(image));
    std::iota(cells.begin(), cells.end(), 0U);
    one.run(data, size.width, size.height);
    std::uint64_t sum = 0;
    for (const std::uint32_t each : cells) sum = (sum * 31) + each;
    return sum;
  }

 private:
  std::unique_ptr<image[]> images_ = std::make_unique<image[]>(6);
  std::unique_ptr<plane[]> planes_ = std::make_unique<plane[]>(disparities + 2);

 public:
  const buffers data{&images_[0], &images_[3], &planes_[2], planes_[0], planes_[1]};
};

/// Changes the setting only between turns.
void use_threshold(const char* wanted) {
  static const char* current = nullptr;
  if (std::exchange(current, wanted) != wanted) ec::set("loops.threshold", wanted);
}

/// Times, to that of clang -O3.
struct result {
  double decided;
  double never;
  double always;
  double with_openmp;
  /// The same code, to show the noise.
  double again;
};

/// Other work on the caller's core, during which the workers go to sleep.
void other_work() {
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (std::chrono::steady_clock::now() < until) {
  }
}

result measure(std::size_t which, const buffers& data, extent size,
               const std::function<void()>& between_calls = {}) {
  const auto by = [&](const pattern_table& table, const char* threshold = nullptr) {
    return bench::contender{"",
                            [=, &table, &data] {
                              if (threshold != nullptr) use_threshold(threshold);
                              table[which].run(data, size.width, size.height);
                            },
                            between_calls};
  };
  // What uses threads follows what does not, so that each finds the other core asleep.
  const std::vector<double> t = bench::race({by(plain), by(offloaded, ""), by(offloaded, "never"),
                                             by(offloaded, "0"), by(plain), by(openmp)},
                                            3);
  const result made{t[1] / t[0], t[2] / t[0], t[3] / t[0], t[5] / t[0], t[4] / t[0]};
  std::printf("%-12s %4dx%-4d %9.4f ms %8.2f %6.2f %6.2f %7.2f %6.2f\n", plain[which].name,
              size.width, size.height, t[0] * 1e3, made.decided, made.never, made.always,
              made.with_openmp, made.again);
  std::fflush(stdout);
  return made;
}

double mean_of(const std::vector<double>& ratios) {
  double sum = 0;
  for (const double each : ratios) sum += std::log(each);
  return std::exp(sum / static_cast<double>(ratios.size()));
}

bool run_differences(const char* title, const buffers& data, std::initializer_list<extent> extents,
                     const std::function<void()>& between_calls = {}) {
  std::puts(title);
  const auto which = static_cast<std::size_t>(
      std::ranges::find(plain, std::string_view("a2dAD"), &pattern::name) - plain.begin());
  double worst = 0;
  for (const extent size : extents) {
    const result times = measure(which, data, size, between_calls);
    worst = std::max(worst, times.decided / std::min(times.never, times.always));
  }
  return bench::judge("to the better of never and always, at worst", worst, 1.05, "x");
}

bool run_patterns(std::string_view only) {
  workspace space;
  bool met = true;
  std::vector<double> regrets;
  std::vector<double> overheads;
  std::vector<double> noise;
  std::vector<double> to_openmp;
  std::vector<double> compute_bound;
  std::puts("pattern      size         clang -O3  decided  never always  OpenMP  again");
  for (std::size_t i = 0; i < plain.size(); ++i) {
    if (!only.empty() && only != plain[i].name) continue;
    use_threshold("0");
    if (space.checksum(offloaded[i], sizes[1]) != space.checksum(plain[i], sizes[1]))
      throw std::logic_error(std::string(plain[i].name) + " gives another result");
    for (const extent size : sizes) {
      const result times = measure(i, space.data, size);
      regrets.push_back(times.decided / std::min(times.never, times.always));
      noise.push_back(std::max(times.again, 1 / times.again));
      if (size.width < 720) continue;
      overheads.push_back(times.never);
      to_openmp.push_back(times.decided / times.with_openmp);
      if (plain[i].is_compute_bound) compute_bound.push_back(times.decided);
    }
  }
  std::printf("within 5%% of the better of never and always: %td of %zu\n",
              std::ranges::count_if(regrets, [](double each) { return each <= 1.05; }),
              regrets.size());
  met &= bench::judge("to the better of those, at worst", std::ranges::max(regrets), 1.05, "x");
  bench::judge("  on average", mean_of(regrets), 0, "x");
  bench::judge("  clang to itself, at worst", std::ranges::max(noise), 0, "x");
  if (!compute_bound.empty())
    met &= bench::judge("compute-bound, to clang, at worst", std::ranges::max(compute_bound),
                        1 / 1.7, "x");
  bench::judge("to OpenMP, on average", mean_of(to_openmp), 0, "x");
  met &= bench::judge("never offloading, to clang, on average", mean_of(overheads), 1.01, "x");
  met &= run_differences("with a millisecond of other work between calls", space.data,
                         {{160, 120}, {320, 240}, sizes[1], sizes[3], sizes[4]}, other_work);
  met &= run_differences("with short rows", space.data, {{4, 128}, {12, 64}, {24, 64}, {63, 32}});
  return met;
}

bool compare_compiling(const std::string& clang, const std::string& plugin, const std::string& root,
                       const std::string& file) {
  const auto compiling = [&](const std::string& flag) {
    return [&, flag] {
      const test::finished ran =
          test::run({clang, "-std=c++20", "-O3", "-DTABLE=plain", "-I" + root,
                     "-I" + root + "/include", flag, "-c", root + "/" + file, "-o", "/dev/null"});
      if (ran.status != 0) throw std::runtime_error(ran.err);
    };
  };
  return bench::compare(
      "compiling " + file,
      {{"the plugin", compiling("-fpass-plugin=" + plugin)}, {"clang", compiling("-w")}}, {1.3});
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  bool met = argc > 4 && std::string_view(argv[4]) == "compile"
                 ? true
                 : run_patterns(argc > 4 ? argv[4] : "");
  // Nothing but loops, a program with a few, and a file with none to offload.
  for (const char* file :
       {"benchmarks/loops/patterns.cpp", "examples/loops/blur.cpp", "dispatch/selection.cpp"})
    met &= compare_compiling(argv[1], argv[2], argv[3], file);
  return met ? 0 : 1;
}
