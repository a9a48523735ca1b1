// A workload whose result shows which units were run, and in what order they were merged.
#pragma once

#include <ec/work/cluster.hpp>
#include <thread>

namespace test {

struct range {
  std::uint64_t first;
  std::uint64_t count;
  bool is_whole;

  bool operator==(const range&) const = default;
};

/// A unit takes 10 us of sleep, and the error is 1 / sqrt(units). `before` is called first.
inline ec::work::workload<int, range> ranges(
    const std::function<void(int task, std::uint64_t first)>& before = [](int, std::uint64_t) {}) {
  const auto run = [before](int task, std::uint64_t first, std::uint64_t count) {
    before(task, first);
    std::this_thread::sleep_for(std::chrono::microseconds(10 * count));
    return range{first, count, true};
  };
  const auto merge = [](const range& a, const range& b) {
    return range{a.first, a.count + b.count,
                 a.is_whole && b.is_whole && a.first + a.count == b.first};
  };
  return {"ranges", run, merge, [](const range& of) { return 1 / std::sqrt(of.count); }};
}

}  // namespace test
