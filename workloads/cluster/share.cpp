#include "workloads/cluster/share.hpp"

#include <algorithm>

#include "base/clock.hpp"

namespace ec::detail::workloads {
namespace {

template <class Call>
reading metered(const ec::work::platform& on, std::uint64_t units, const Call& call) {
  reading taken{1, static_cast<double>(units)};
  for (const auto& [name, read] : on.meters) taken.metrics.push_back(read());
  const double start = now();
  call();
  taken.seconds = now() - start;
  auto before = taken.metrics.begin();
  // A counter that wraps around reads as nothing, rather than as a gain.
  for (const auto& [name, read] : on.meters) *before = std::max(0.0, read() - *before), ++before;
  return taken;
}

}  // namespace

reading& reading::operator+=(const reading& other) {
  calls += other.calls;
  units += other.units;
  seconds += other.seconds;
  metrics.resize(other.metrics.size());
  for (std::size_t k = 0; k < metrics.size(); ++k) metrics[k] += other.metrics[k];
  return *this;
}

share_outcome run_share(const packed_workload& kind, const ec::work::platform& on,
                        const share_request& share, const std::atomic<bool>& stops) {
  const double deadline = now() + share.seconds;
  const auto is_over = [&] { return stops || now() >= deadline; };
  share_outcome outcome;
  for (const share_request::part& part : share.parts) {
    part_outcome& made = outcome.emplace_back();
    ledger done;
    try {
      const auto run = kind.bind(share.tasks[part.task]);
      const std::uint64_t end = part.first + part.count;
      do {
        const std::uint64_t first = part.first + done.units();
        finished_share cell{first, std::min(end, part.cells.around(first).end) - first, {}};
        const reading taken =
            metered(on, cell.count, [&] { cell.result = run(first, cell.count); });
        if (made.total.calls == 0 || taken.units < made.smallest.units) made.smallest = taken;
        made.total += taken;
        done.add(kind, std::move(cell));
      } while (done.units() < part.count && made.total.seconds < part.seconds && !is_over());
    } catch (const std::exception& failure) {
      made.failure = *failure.what() != 0 ? failure.what() : "an exception with no message";
    } catch (...) {
      made.failure = "an exception of an unknown type";
    }
    made.results = std::move(done).shares();
    if (is_over()) break;
  }
  return outcome;
}

}  // namespace ec::detail::workloads
