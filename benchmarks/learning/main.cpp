// Learning, beside the best choice for each call, the static order, an offline plan and a bandit
// that times every call. Each figure comes from a process of its own, which starts knowing nothing.
#include <fmt/format.h>

#include <ec/tool.hpp>
#include <thread>

#include "base/clock.hpp"
#include "benchmarks/learning/runs.hpp"
#include "benchmarks/ratios.hpp"
#include "tests/support/process.hpp"

namespace {

using words = std::vector<std::string>;

class bench_run {
 public:
  bool is_all_met = true;

  void compare(const char* what, double least, double most, int threads = 1) {
    const auto run = [&](const char* chooser, const words& variables) {
      // Two seconds for each core.
      const double steps =
          2 / step_ * std::min(threads, static_cast<int>(std::thread::hardware_concurrency()));
      return figure(
          {"mix", chooser, text(least / step_), text(most / step_), text(steps), text(threads)},
          variables);
    };
    const std::string saved = fmt::format("EC_PLAN={}/{}.json", here_.path().string(), ++files_);
    const double best = run("best", {});
    fmt::print("\n{}: static order {:.3f}, offline plan {:.3f}, bandit {:.3f}\n", what,
               run("job", {"EC_LEARN=off", "EC_PLAN=off"}) / best,
               run("job", {"EC_LEARN=off", offline_}) / best, run("bandit", {}) / best);
    judge("  learning", run("job", {"EC_LEARN=save", saved}) / best, 1.05, "x");
    judge("  with a variant 100x slower", run("trap", {"EC_PLAN=off"}) / best, 1.07, "x");
    judge("  a second process", run("job", {saved}) / best, 1.02, "x");
  }

  void follow(double seconds) {
    judge(fmt::format("following a change, at {:g} us a call", seconds * 1e6),
          figure({"follow", text(seconds / step_)}, {"EC_PLAN=off"}), 1, " s");
  }

  void settle() {
    plan("planned", 1000);
    judge("a settled call, over a planned one", figure({"settled"}, {offline_}), 1.01, "x");
  }

  double plan(const char* bundle, int most) const {
    const double start = ec::detail::now();
    const auto done =
        test::run({self_, "plan", "--bundle", bundle, "--max-metric", text(most)}, {offline_});
    if (done.status != 0) throw std::runtime_error(done.out + done.err);
    return ec::detail::now() - start;
  }

  void tune() {
    const double few = plan("few", 1'000'000);
    judge("planning 64 combinations, over 4", plan("many", 1'000'000) / few, 4, "x");
    judge("  the choice, over the best", figure({"lag"}, {offline_, "EC_LEARN=off"}), 1.03, "x");
    const double learning_few = figure({"tune", "few"}, {"EC_PLAN=off"});
    judge("learning 64 combinations to 3%, over 4",
          figure({"tune", "many"}, {"EC_PLAN=off"}) / learning_few, 4, "x");
  }

 private:
  static std::string text(auto number) { return fmt::format("{}", number); }

  [[nodiscard]] double figure(words arguments, const words& variables) const {
    arguments.insert(arguments.begin(), {self_, "measure"});
    return std::stod(test::run(arguments, variables).out);
  }

  void judge(const std::string& what, double value, double target, const char* unit) {
    is_all_met = bench::judge(what.c_str(), value, target, unit) && is_all_met;
    std::fflush(stdout);
  }

  std::string self_ = std::filesystem::read_symlink("/proc/self/exe");
  test::scratch here_;
  std::string offline_ = "EC_PLAN=" + (here_.path() / "offline.json").string();
  double step_ = figure({"step"}, {});
  int files_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const words given(argv + 1, argv + argc);
  if (!given.empty() && given[0] == "plan") return ec::run_tool(argc, argv);
  if (!given.empty()) return fmt::print("{}", measure(std::span(given).subspan(1))), 0;

  bench_run all;
  all.settle();
  all.tune();
  for (const double seconds : {1e-7, 1e-5, 1e-3}) all.follow(seconds);
  all.plan("job", 1 << 25);
  all.compare("50 ns to 10 ms", 50e-9, 10e-3);
  all.compare("50 to 500 ns", 50e-9, 500e-9);
  all.compare("5 to 50 us", 5e-6, 50e-6);
  all.compare("5 to 10 ms", 5e-3, 10e-3);
  all.compare("50 ns to 10 ms, from eight threads", 50e-9, 10e-3, 8);
  all.compare("50 to 500 ns, from eight threads", 50e-9, 500e-9, 8);

  // It streams through memory and sleeps by turns, on every core.
  const std::vector<std::jthread> noise = [] {
    std::vector<std::jthread> started;
    while (started.size() < std::thread::hardware_concurrency()) {
      started.emplace_back([](const std::stop_token& stop) {
        for (std::vector<char> memory(64 << 20); !stop.stop_requested();
             std::this_thread::sleep_for(std::chrono::milliseconds(3))) {
          for (char& each : memory) ++each;
          asm volatile("" : : "r"(memory.data()) : "memory");
        }
      });
    }
    return started;
  }();
  all.compare("50 ns to 10 ms, beside a noisy process", 50e-9, 10e-3);
  return all.is_all_met ? 0 : 1;
}
