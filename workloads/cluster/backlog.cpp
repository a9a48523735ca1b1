#include "workloads/cluster/backlog.hpp"

#include <algorithm>
#include <ranges>

#include "workloads/partition/instance.hpp"

namespace ec::detail::workloads {
namespace {

/// In seconds. A share is not made shorter than this for the sake of balance.
constexpr double shortest_share = 0.002;

void drop_front(assignment& piece, const assignment& taken) {
  piece.units.first += taken.units.count;
  piece.units.count -= taken.units.count;
}

/// How much of a piece fits in the time.
double fraction_for(double seconds, double whole) { return whole > seconds ? seconds / whole : 1; }

std::uint64_t units_in(const assignment& piece, double fraction) {
  const auto units = static_cast<std::uint64_t>(fraction * static_cast<double>(piece.units.count));
  return std::clamp<std::uint64_t>(units, 1, piece.units.count);
}

/// Adjacent pieces become one again, and empty ones go.
std::vector<assignment> joined(std::vector<assignment> pieces) {
  std::ranges::sort(
      pieces, {}, [](const assignment& each) { return std::pair(each.origin, each.units.first); });
  std::vector<assignment> all;
  for (const assignment& each : pieces) {
    if (!all.empty() && all.back().origin == each.origin &&
        all.back().units.first + all.back().units.count == each.units.first) {
      all.back().units.count += each.units.count;
    } else if (each.units.count > 0) {
      all.push_back(each);
    }
  }
  return all;
}

}  // namespace

backlog::backlog(const run_state& run, const limit_map& limits, bool only_benchmarks)
    : run_(run),
      limits_(limits),
      first_limits_(limits),
      only_benchmarks_(only_benchmarks),
      lanes_(run.platforms()) {
  for (const auto& [metric, most] : limits) check_meter(run, metric);
  for (std::size_t i = 0; i < lanes_.size(); ++i) lanes_[i].is_lost = run.team.is_busy(i);
}

void backlog::add(const assignment& piece) {
  is_large(piece) ? large_.push_back(piece) : fresh_.push_back(piece);
}

bool backlog::is_large(const assignment& piece) const {
  return only_benchmarks_ || !limits_.empty() ||
         run_.predicted(0, piece.units) > run_.options.benchmark_time.count();
}

order backlog::take(std::size_t platform, double seconds, std::span<const double> running) {
  lane& own = lanes_[platform];
  own.is_lost = false;
  order made = take_fresh(platform, seconds);
  if (made.pieces.empty()) made = take_benchmarks(platform, seconds);
  if (made.pieces.empty() && !only_benchmarks_ && !large_.empty() && !is_benchmarking()) plan();
  if (made.pieces.empty()) made = take_own(platform, seconds);
  if (made.pieces.empty() && !only_benchmarks_ && limits_.empty())
    made = take_unplanned(platform, seconds);
  if (made.pieces.empty()) made = steal(platform, seconds, running);
  own.is_benchmarking = made.is_benchmark;
  return made;
}

order backlog::take_fresh(std::size_t platform, double seconds) {
  order made;
  const std::size_t most =
      std::min(lanes_[platform].appetite, (fresh_.size() / (2 * lanes_.size())) + 1);
  while (!fresh_.empty() && made.pieces.size() < most && seconds > 0) {
    assignment piece = fresh_.front();
    fresh_.pop_front();
    if (is_large(piece) || !run_.can_run(platform, piece.units.job)) {
      large_.push_back(piece);
      continue;
    }
    seconds -= run_.expected(platform, piece.units);
    const bool is_unknown = run_.times.outlook(platform, piece.units.job) == nullptr;
    made.is_benchmark |= is_unknown;
    // The others must have something to do meanwhile.
    const bool is_shared = is_unknown && fresh_.size() + 1 < lanes_.size();
    made.pieces.push_back(front_of(piece, is_shared ? 1 / static_cast<double>(lanes_.size()) : 1));
    drop_front(piece, made.pieces.back());
    if (piece.units.count > 0) large_.push_back(piece);
  }
  return made;
}

bool backlog::skip_timed(std::size_t platform) {
  std::size_t& at = lanes_[platform].timed;
  for (at = std::min(at, large_.size()); at < large_.size(); ++at) {
    const auto [job, first, count] = large_[at].units;
    if (count > 0 && run_.can_run(platform, job) && !run_.times.is_timed(platform, job))
      return true;
  }
  return false;
}

order backlog::take_benchmarks(std::size_t platform, double seconds) {
  order made;
  lane& own = lanes_[platform];
  const std::size_t most = std::min(own.appetite, (large_.size() / (2 * lanes_.size())) + 1);
  const double enough = run_.options.benchmark_time.count();
  while (made.pieces.size() < most && seconds > 0 && skip_timed(platform)) {
    seconds -= enough / 2;
    assignment& piece = large_[own.timed++];
    made.pieces.push_back(front_of(piece, 1 / static_cast<double>(lanes_.size())));
    drop_front(piece, made.pieces.back());
    // It comes round again, in case this is not enough.
    if (piece.units.count > 0) large_.push_back(std::exchange(piece, {}));
  }
  made.is_benchmark = !made.pieces.empty();
  return made;
}

bool backlog::is_benchmarking() {
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    if (!lanes_[i].is_lost && (lanes_[i].is_benchmarking || skip_timed(i))) return true;
  }
  return !fresh_.empty();
}

order backlog::take_unplanned(std::size_t platform, double seconds) {
  order made;
  while (!large_.empty() && large_.back().units.count == 0) large_.pop_back();
  for (lane& each : lanes_) each.timed = std::min(each.timed, large_.size());
  for (assignment& piece : large_ | std::views::reverse) {
    if (piece.units.count == 0 || !run_.can_run(platform, piece.units.job)) continue;
    const double fraction = fraction_for(seconds, run_.expected(platform, piece.units));
    made.pieces.push_back(front_of(piece, std::min(fraction, 0.5)));
    drop_front(piece, made.pieces.back());
    break;
  }
  return made;
}

order backlog::take_own(std::size_t platform, double seconds) {
  order made{.is_planned = true};
  std::deque<assignment>& queue = lanes_[platform].queue;
  // Half stays, for others to take.
  seconds = std::min(seconds, std::max(queued_seconds(platform) / 2, shortest_share));
  while (!queue.empty()) {
    const double whole = run_.expected(platform, queue.front().units);
    if (!made.pieces.empty() && whole > seconds) break;
    made.pieces.push_back(front_of(queue.front(), fraction_for(seconds, whole)));
    drop_front(queue.front(), made.pieces.back());
    if (queue.front().units.count > 0) break;
    queue.pop_front();
    seconds -= whole;
  }
  return made;
}

order backlog::steal(std::size_t platform, double seconds, std::span<const double> running) {
  // One that has been busy for long is likely to stay so.
  std::vector<std::pair<double, std::size_t>> waits;
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    if (!lanes_[i].queue.empty()) waits.emplace_back(queued_seconds(i) + running[i], i);
  }
  std::ranges::sort(waits, std::greater());
  for (const auto& [wait, victim] : waits) {
    std::deque<assignment>& queue = lanes_[victim].queue;
    const auto found = std::find_if(queue.rbegin(), queue.rend(), [&](const assignment& each) {
      return run_.can_run(platform, each.units.job);
    });
    if (found == queue.rend()) continue;
    const double wanted = std::min(seconds, std::max(wait / 3, shortest_share));
    const assignment taken =
        back_of(*found, fraction_for(wanted, run_.expected(platform, found->units)));
    const bool is_sooner = run_.expected(platform, taken.units) <= wait + shortest_share;
    if (!is_sooner || !afford(victim, platform, {&taken, 1})) continue;
    found->units.count -= taken.units.count;
    if (found->units.count == 0) queue.erase(std::next(found).base());
    return {.pieces = {taken}, .is_planned = true};
  }
  return {};
}

void backlog::settle(std::size_t platform, const order& given, std::span<const assignment> undone,
                     std::size_t begun) {
  lane& own = lanes_[platform];
  own.is_benchmarking = false;
  own.appetite = undone.empty() ? std::max(own.appetite, 2 * begun) : begun;
  if (!has_planned_ && !limits_.empty()) {
    for (const assignment& each : given.pieces) benchmarked_[each.units.job] += each.units.count;
    for (const assignment& each : undone) benchmarked_[each.units.job] -= each.units.count;
  }
  bool has_failed = false;
  for (const assignment& piece : undone | std::views::reverse) {
    run_.check_placeable(piece.units.job);
    has_failed |= !run_.can_run(platform, piece.units.job);
    given.is_planned ? own.queue.push_front(piece) : add(piece);
  }
  if (has_failed) unplan();
}

bool backlog::reassign(std::size_t from, std::size_t to, const order& given) {
  const auto can_run = [&](const assignment& each) { return run_.can_run(to, each.units.job); };
  if (!std::ranges::all_of(given.pieces, can_run)) return false;
  if (given.is_planned && !afford(from, to, given.pieces)) return false;
  lanes_[from].is_lost = true;
  lanes_[from].is_benchmarking = false;
  for (const assignment& piece : given.pieces)
    given.is_planned ? lanes_[to].queue.push_back(piece) : add(piece);
  return true;
}

void backlog::plan() {
  // So many pieces balance themselves.
  if (limits_.empty() && large_.size() > most_cells / lanes_.size()) return;
  if (has_planned_) unplan();
  const std::vector<assignment> pieces = joined(std::exchange(large_, {}));
  for (lane& each : lanes_) each.timed = 0;
  if (pieces.empty()) return;
  std::vector<stretch> left;
  for (const assignment& each : pieces) left.push_back(each.units);
  slack_ = limits_;
  schedule made = schedule_for(left, slack_);
  auto total = made.totals.begin();
  for (auto& [metric, slack] : slack_) slack -= *total++;
  if (!std::exchange(has_planned_, true)) planned_seconds_ = made.seconds;
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    // The longest calls go first, so that the end is finely divided.
    std::ranges::stable_sort(made.queues[i], std::greater(), [&](const assignment& each) {
      return run_.predicted(i, back_of(each, 0).units);
    });
    for (const auto& [index, units] : made.queues[i])
      lanes_[i].queue.push_back({pieces[index].origin, units});
  }
}

schedule backlog::schedule_for(std::span<const stretch> left, limit_map& limits) const try {
  return make_schedule(run_, left, limits);
} catch (const ec::work::infeasible&) {
  if (has_planned_ || benchmarked_.empty()) throw;
  // Benchmarks must run on dear platforms too. That alone is not to make a limit impossible.
  for (auto& [metric, most] : limits) {
    most = first_limits_.at(metric);
    for (const auto& [job, units] : benchmarked_) {
      if (units > 0) most -= least_total(run_, {{{job, 0, units}}}, metric);
    }
  }
  return make_schedule(run_, left, limits);
}

void backlog::unplan() {
  for (lane& each : lanes_) {
    large_.insert(large_.end(), each.queue.begin(), each.queue.end());
    each.queue.clear();
  }
}

/// Of a long queue, the first pieces are enough to tell that it is long.
double backlog::queued_seconds(std::size_t platform) const {
  double seconds = 0;
  for (const assignment& each : lanes_[platform].queue | std::views::take(256))
    seconds += run_.expected(platform, each.units);
  return seconds;
}

/// Whole cells, and at least one.
assignment backlog::front_of(assignment piece, double fraction) const {
  auto& [job, first, count] = piece.units;
  count =
      std::min(count, run_.cells(job).around(first + units_in(piece, fraction) - 1).end - first);
  return piece;
}

assignment backlog::back_of(assignment piece, double fraction) const {
  auto& [job, first, count] = piece.units;
  const std::uint64_t end = first + count;
  first = std::max(first, run_.cells(job).around(end - units_in(piece, fraction)).first);
  count = end - first;
  return piece;
}

bool backlog::afford(std::size_t from, std::size_t to, std::span<const assignment> pieces) {
  limit_map after = slack_;
  for (auto& [metric, slack] : after) {
    double added = 0;
    for (const auto& [origin, units] : pieces)
      added += run_.predicted(to, units, &metric) - run_.predicted(from, units, &metric);
    if (added > std::max(slack, 0.0)) return false;
    slack -= added;
  }
  slack_ = std::move(after);
  return true;
}

}  // namespace ec::detail::workloads
