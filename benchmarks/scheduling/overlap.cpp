#include <cstdio>
#include <ec/buffer.hpp>
#include <ec/scheduler.hpp>

#include "base/clock.hpp"
#include "benchmarks/ratios.hpp"
#include "benchmarks/scheduling/sections.hpp"
#include "benchmarks/scheduling/work.hpp"

bool judge_overlap() {
  std::puts("\n40 tasks on a SIMULATED device, whose uploads and kernels take 4 ms each");
  bool met = true;
  for (const bool are_buffers : {true, false}) {
    std::vector<double> ratios;
    for (int round = 0; round < 3; ++round) {
      const auto run = [&](const auto& call) {
        std::vector<ec::buffer<float>> buffers;
        const std::vector<std::vector<float>> vectors(40, std::vector<float>(4096));
        for (const auto& each : vectors) buffers.emplace_back(each);
        ec::scheduler tasks;
        return ec::detail::least_time(1, [&] {
          const auto& consume = ec::bundle_of<work::consume>();
          for (std::size_t i = 0; i < vectors.size(); ++i)
            call(tasks, are_buffers ? consume.bind(buffers[i]) : consume.bind(vectors[i]));
          tasks.wait();
        });
      };
      ratios.push_back(
          run([](ec::scheduler& tasks, const auto& call) { tasks.submit(call); }) /
          run([](ec::scheduler& /*unused*/, const auto& call) { call.run(), call.get(); }));
    }
    met &= bench::judge(
        are_buffers ? "  buffers: as tasks / one by one" : "  spans: as tasks / one by one",
        median(ratios), 0.6, "x");
  }
  return met;
}
