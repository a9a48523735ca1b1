#include "workloads/cluster/executor.hpp"

#include <algorithm>

namespace ec::detail::workloads {

/// A share that has been started, and has not arrived.
struct executor::flight {
  order given;
  double start;
  double seconds;
  /// It is not overdue before this long.
  double least_patience;
  /// Its pieces have been handed out again. Whichever result comes first counts.
  bool is_replaced = false;
};

struct executor::batch {
  batch(const run_state& run, std::string_view name, std::span<const stretch> all,
        limit_map& allowed, bool only_times)
      : stage(name),
        wanted(all),
        limits(allowed),
        only_benchmarks(only_times),
        left(run, allowed, only_times),
        results(all.size()),
        flights(run.platforms()),
        least_patience(run.platforms()),
        unplanned_seconds(run.platforms()) {}

  std::string_view stage;
  std::span<const stretch> wanted;
  limit_map& limits;
  bool only_benchmarks;
  backlog left;
  /// For each stretch.
  std::vector<ledger> results;
  std::size_t unfinished = 0;
  /// For progress: what a unit of each stretch counts for, and the sums of that.
  std::vector<double> weights;
  double total_weight = 0;
  double done_weight = 0;
  /// These are for each platform.
  std::vector<std::optional<flight>> flights;
  std::vector<double> least_patience;
  std::vector<double> unplanned_seconds;
};

executor::executor(run_state& run, const std::filesystem::path& checkpoint_file)
    : run_(run), checkpoint_(checkpoint_file, run.options), round_trips_(run.platforms()) {
  account_.jobs.resize(run.jobs.size());
  for (const platform_set::member& each : run.team.members()) account_.platforms[each.name];
}

std::vector<ledger> executor::execute(std::string_view stage, std::span<const stretch> wanted,
                                      limit_map& limits) {
  batch state(run_, stage, wanted, limits, false);
  resume(state);
  drive(state);
  account_.seconds.predicted +=
      std::ranges::max(state.unplanned_seconds) + state.left.planned_seconds();
  return std::move(state.results);
}

void executor::benchmark(std::span<const stretch> wanted) {
  limit_map none;
  batch state(run_, "benchmarking", wanted, none, true);
  resume(state);
  drive(state);
}

void executor::resume(batch& state) {
  const bool are_known = std::ranges::all_of(
      state.wanted, [&](const stretch& each) { return run_.predicted(0, each) > 0; });
  for (std::size_t origin = 0; origin < state.wanted.size(); ++origin) {
    auto [job, next, count] = state.wanted[origin];
    const std::uint64_t end = next + count;
    ledger& done = state.results[origin];
    for (finished_share& share : checkpoint_.within(run_.key(job), next, end)) {
      if (share.first > next) state.left.add({origin, {job, next, share.first - next}});
      next = share.first + share.count;
      done.add(run_.kind, std::move(share));
    }
    if (next < end) state.left.add({origin, {job, next, end - next}});
    account_.resumed += done.units();
    account_.jobs[job].units += done.units();
    state.unfinished += done.units() < count ? 1 : 0;
    state.weights.push_back(
        are_known ? run_.predicted(0, state.wanted[origin]) / static_cast<double>(count) : 1);
    state.total_weight += state.weights.back() * static_cast<double>(count - done.units());
  }
}

void executor::drive(batch& state) {
  try {
    while (state.unfinished > 0 && (!state.only_benchmarks || state.left.is_benchmarking())) {
      for (std::size_t platform = 0; platform < run_.platforms(); ++platform) {
        if (!run_.team.is_busy(platform)) supply(platform, state);
      }
      // As time passes, it may pay a free platform to take what a busy one has.
      const double pause = std::clamp((now() - run_.start) / 200, 0.002, 0.1);
      for (auto arrived = run_.team.wait(pause); arrived; arrived = run_.team.wait(0))
        receive(*std::move(arrived), state);
    }
  } catch (...) {
    wind_down(state);
    throw;
  }
  for (std::size_t platform = 0; platform < run_.platforms(); ++platform) {
    if (state.flights[platform]) run_.team.forsake(platform, 0.5 + (2 * longest_call_));
  }
  run_.times.refit();
}

void executor::supply(std::size_t platform, batch& state) {
  // Short enough for the end to be even, and a kill to lose little; long enough to be worth asking.
  const double seconds =
      std::clamp(std::max((now() - run_.start) / 50, 30 * round_trips_[platform]), 0.01, 0.5);
  std::vector<double> running;
  for (std::size_t i = 0; i < run_.platforms(); ++i) {
    const double since = state.flights[i] ? state.flights[i]->start : run_.start;
    running.push_back(run_.team.is_busy(i) ? now() - since : 0);
  }
  order given = state.left.take(platform, seconds, running);
  if (given.pieces.empty() && relieve(platform, state))
    given = state.left.take(platform, seconds, running);
  if (given.pieces.empty()) return;

  share_request share{{}, {}, seconds};
  const assignment* previous = nullptr;
  for (const assignment& piece : given.pieces) {
    const auto [job, first, count] = piece.units;
    if (previous == nullptr || previous->units.job != job)
      share.tasks.push_back(run_.jobs[job].task);
    previous = &piece;
    const bool is_benchmark = given.is_benchmark && !run_.times.is_timed(platform, job);
    share.parts.push_back({share.tasks.size() - 1, run_.cells(job), first, count,
                           is_benchmark ? run_.options.benchmark_time.count() / 2 : seconds});
  }
  state.flights[platform] = {std::move(given), now(), seconds,
                             std::exchange(state.least_patience[platform], 0)};
  run_.team.start(platform, std::move(share));
}

/// Gives a platform that has nothing to do a share that may have hung.
bool executor::relieve(std::size_t platform, batch& state) {
  for (std::size_t other = 0; other < run_.platforms(); ++other) {
    std::optional<flight>& awaited = state.flights[other];
    if (!awaited || awaited->is_replaced) continue;
    const double waited = now() - awaited->start;
    if (waited < patience(platform, *awaited) ||
        !state.left.reassign(other, platform, awaited->given)) {
      continue;
    }
    awaited->is_replaced = true;
    run_.team.forsake(other, 0);
    // It may just be long, and must not spread to every platform.
    state.least_patience[platform] = 2 * patience(platform, *awaited);
    return true;
  }
  return false;
}

/// Four times what the share could take on this platform, and half a second.
double executor::patience(std::size_t platform, const flight& awaited) const {
  double all = 0;
  double call = 0;
  for (const auto& [origin, units] : awaited.given.pieces) {
    const double whole = run_.expected(platform, units);
    all += whole;
    call =
        std::max(call, whole > 0 ? whole / run_.cells(units.job).calls_in(units.first, units.count)
                                 : std::max(longest_call_, 0.25));
  }
  return std::max(awaited.least_patience,
                  0.5 + (4 * std::max(std::min(all, awaited.seconds), call)));
}

void executor::receive(platform_set::arrival arrived, batch& state) {
  const std::size_t platform = arrived.platform;
  const std::optional<flight> ended = std::exchange(state.flights[platform], std::nullopt);
  if (arrived.failure) std::rethrow_exception(arrived.failure);
  // Otherwise it is left over from an earlier batch.
  if (!ended) return;

  round_trips_[platform] = now() - ended->start;
  std::vector<assignment> undone;
  for (std::size_t n = 0; n < ended->given.pieces.size(); ++n) {
    assignment piece = ended->given.pieces[n];
    auto& [job, first, count] = piece.units;
    if (n < arrived.outcome.size() && arrived.outcome[n].total.calls > 0) {
      part_outcome& outcome = arrived.outcome[n];
      const reading& taken = outcome.total;
      record(platform, piece, outcome, state);
      round_trips_[platform] -= taken.seconds;
      if (!ended->given.is_planned)
        state.unplanned_seconds[platform] +=
            total_of(run_.line(platform, job), taken.units, taken.calls);
      first += static_cast<std::uint64_t>(taken.units);
      count -= static_cast<std::uint64_t>(taken.units);
    }
    if (!state.results[piece.origin].has_all(first, count)) undone.push_back(piece);
  }
  checkpoint_.flush();
  for (std::size_t n = 0; n < arrived.outcome.size(); ++n) {
    const std::string& failure = arrived.outcome[n].failure;
    if (!failure.empty()) run_.fail(platform, ended->given.pieces[n].units.job, failure);
  }
  if (!ended->is_replaced)
    state.left.settle(platform, ended->given, undone, arrived.outcome.size());
  if (run_.options.on_progress) {
    const bool is_benchmark = ended->given.is_benchmark && state.stage == "running";
    run_.options.on_progress(
        {is_benchmark ? "benchmarking" : state.stage,
         state.unfinished > 0 ? std::min(state.done_weight / state.total_weight, 1.0) : 1});
  }
}

void executor::record(std::size_t platform, const assignment& piece, part_outcome& outcome,
                      batch& state) {
  const std::size_t job = piece.units.job;
  ledger& done = state.results[piece.origin];
  std::uint64_t added = 0;
  for (finished_share& share : outcome.results) {
    if (done.has_all(share.first, share.count)) continue;
    checkpoint_.add(run_.key(job), share);
    added += done.add(run_.kind, std::move(share));
  }
  if (added > 0 && done.units() == state.wanted[piece.origin].count) --state.unfinished;
  state.done_weight += state.weights[piece.origin] * static_cast<double>(added);

  const reading& taken = outcome.total;
  const platform_set::member& on = run_.team.members()[platform];
  longest_call_ = std::max(longest_call_, taken.seconds / taken.calls);
  run_.times.observe(platform, job, outcome);
  for (ec::work::usage* used : {&account_.jobs[job], &account_.platforms[on.name]}) {
    used->units += added;
    used->seconds.predicted += total_of(run_.line(platform, job), taken.units, taken.calls);
    used->seconds.measured += taken.seconds;
  }
  for (std::size_t k = 0; k < on.meters.size(); ++k) {
    const std::string& meter = on.meters[k];
    account_.metrics[meter].predicted +=
        total_of(run_.line(platform, job, &meter), taken.units, taken.calls);
    account_.metrics[meter].measured += taken.metrics[k];
    if (state.limits.contains(meter)) state.limits[meter] -= taken.metrics[k];
  }
}

/// After an exception: waits for the shares that are not overdue, and keeps what they have done.
void executor::wind_down(batch& state) {
  double deadline = 0;
  for (std::size_t platform = 0; platform < run_.platforms(); ++platform) {
    const std::optional<flight>& awaited = state.flights[platform];
    if (!awaited) continue;
    run_.team.forsake(platform, 0.5 + (2 * longest_call_));
    deadline = std::max(deadline, awaited->start + patience(platform, *awaited));
  }
  while (std::ranges::any_of(state.flights, &std::optional<flight>::has_value)) {
    const auto arrived = run_.team.wait(deadline - now());
    if (!arrived) break;
    const auto ended = std::exchange(state.flights[arrived->platform], std::nullopt);
    for (std::size_t n = 0; ended && n < arrived->outcome.size(); ++n) {
      for (const finished_share& share : arrived->outcome[n].results)
        checkpoint_.add(run_.key(ended->given.pieces[n].units.job), share);
    }
  }
  checkpoint_.flush();
}

}  // namespace ec::detail::workloads
