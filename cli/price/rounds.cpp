#include "cli/price/rounds.hpp"

#include <fmt/format.h>

#include <bit>
#include <numbers>

#include "base/clock.hpp"

namespace ec::cli {
namespace {

using ec::pricing::tally;
using job = ec::work::job<task>;

/// Of paths times steps, for one option: days on a core.
constexpr double most_work = 0x1p46;
/// A round multiplies the paths or the steps by no more than this, on what little is known so far.
constexpr double most_growth = 16;

tally simulate(const task& given, std::uint64_t first, std::uint64_t count) {
  const ec::pricing::path_range paths{given.first + first, count, given.seed, given.steps};
  return std::visit(
      [&](const auto& model) { return ec::pricing::simulate(model, given.option, paths); },
      given.model);
}

task first_task(const position& held, std::uint64_t seed) {
  const auto steps = [&](const auto& model) { return ec::pricing::steps(model, held.option); };
  return {held.model, held.option, seed, std::visit(steps, held.model), 0};
}

/// It ends when what is scattered and what is unseen together come to no more than `error`.
job job_for(const position& held, const task& given, double range, double error) {
  const double unseen_at_one = tally{.paths = 1, .range = range}.unseen();
  return {.name = held.id,
          .task = given,
          .accuracy = 0.95 * error,
          .least_units = 2 + static_cast<std::uint64_t>(unseen_at_one / (0.31 * error))};
}

bool is_lost_in_rounding(const position& held, const tally& so_far) {
  return held.accuracy <= 2 * so_far.rounding;
}

/// If one step is exact, this is the only one. Otherwise it is a first look at the bias.
job first_job(const position& held, const task& given) {
  const tally bounds = simulate(given, 0, 0);
  const double rough = bounds.range / 64;
  if (is_lost_in_rounding(held, bounds))
    return job_for(held, given, bounds.range, std::max(rough, bounds.rounding));
  const double room = held.accuracy - bounds.rounding;
  return job_for(held, given, bounds.range, given.steps > 1 ? std::max(rough, room) : room);
}

/// Errors add in squares.
double left_of(double room, double taken) { return std::sqrt((room - taken) * (room + taken)); }

/// By how much the paths must be multiplied for their errors to come to `error`.
double growth_for(const tally& so_far, double error) {
  // The bias is itself uncertain, and shows as larger for that.
  const double scattered =
      std::pow(std::hypot(so_far.scatter(), so_far.bias_scatter() / 2) / error, 2);
  return (scattered + std::hypot(scattered, 2 * so_far.unseen() / error)) / 2;
}

/// Up to four significant bits, so that variants that round differently still agree on it.
std::uint64_t rounded_up(double paths) {
  const double step = std::exp2(std::ilogb(paths) - 3);
  return static_cast<std::uint64_t>(std::ceil(std::ceil(paths / step) * step));
}

/// For an option that is short of its accuracy: more paths, a new start with more steps, or why
/// neither will do.
std::variant<job, std::string> next_for(const position& held, task given, const tally& so_far) {
  if (is_lost_in_rounding(held, so_far)) {
    return so_far.range > 0 || so_far.rounding < 1e-9 * so_far.price()
               ? fmt::format("rounding alone may come to {:.2g}", so_far.rounding)
               : "its variance is too wild to be simulated";
  }
  const double room = held.accuracy - so_far.rounding;
  const double sure_bias = std::max(so_far.bias() - (1.5 * so_far.bias_scatter()), 0.0);
  const bool needs_steps = sure_bias > 0.7 * room;
  // The bias falls as the steps grow, and work is least when its square is a third of the room's.
  const double bias = needs_steps ? room / std::numbers::sqrt3 : sure_bias;
  const double steps = given.steps * (needs_steps ? sure_bias / bias : 1);
  const auto had = static_cast<double>(so_far.paths);
  const double paths = had * std::max(growth_for(so_far, left_of(room, bias)), 1.125);
  if (steps > ec::pricing::most_steps)
    return fmt::format("its bias would take {:.2g} steps a path, and the most is 2^20", steps);
  if (paths * steps > most_work) {
    return fmt::format("it would take {:.2g} paths of {:.0f} steps, and the most is 2^46 steps",
                       paths, steps);
  }
  if (needs_steps) {
    given.steps =
        std::bit_ceil(static_cast<std::uint32_t>(std::min(steps, most_growth * given.steps)));
    given.first = 0;
    return job{
        .name = held.id, .task = given, .units = std::min(so_far.paths, rounded_up(paths / 4))};
  }
  given.first = so_far.paths;
  return job{.name = held.id,
             .task = given,
             .units = rounded_up(std::min(paths, most_growth * had)) - so_far.paths};
}

void add(ec::work::usage& to, const ec::work::usage& more) {
  to.units += more.units;
  to.seconds.predicted += more.seconds.predicted;
  to.seconds.measured += more.seconds.measured;
}

}  // namespace

ec::work::workload<task, tally> pricing_workload() {
  return {.name = "ec-price 2",
          .run = simulate,
          .merge = std::plus(),
          .error = &tally::scatter,
          .grain = [](const task& given) { return std::uint64_t{1 << 22} / given.steps; }};
}

price_report price_all(price_cluster& machines, const std::vector<position>& portfolio,
                       std::uint64_t seed, const ec::work::run_options& options) {
  const double start = detail::now();
  price_report all;
  all.jobs.resize(portfolio.size());
  all.results.resize(portfolio.size());
  all.steps.resize(portfolio.size());
  all.shortfalls.resize(portfolio.size());
  std::vector<job> jobs;
  std::vector<std::size_t> rows;
  for (const position& held : portfolio) {
    rows.push_back(jobs.size());
    jobs.push_back(first_job(held, first_task(held, seed)));
  }
  do {
    const ec::work::report<tally> round = machines.run(jobs, options);
    all.seconds.predicted += round.seconds.predicted;
    all.resumed += round.resumed;
    for (const auto& [name, used] : round.platforms) add(all.platforms[name], used);
    const std::vector<job> ran = std::exchange(jobs, {});
    const std::vector<std::size_t> their_rows = std::exchange(rows, {});
    for (std::size_t n = 0; n < ran.size(); ++n) {
      const std::size_t row = their_rows[n];
      tally& so_far = all.results[row];
      so_far = ran[n].task.first > 0 ? so_far + round.results[n] : round.results[n];
      all.steps[row] = ran[n].task.steps;
      add(all.jobs[row], round.jobs[n]);
      if (so_far.half_width() <= portfolio[row].accuracy) continue;
      const auto next = next_for(portfolio[row], ran[n].task, so_far);
      if (const job* more = std::get_if<job>(&next)) {
        jobs.push_back(*more);
        rows.push_back(row);
      } else {
        all.shortfalls[row] = std::get<std::string>(next);
      }
    }
  } while (!jobs.empty());
  all.seconds.measured = detail::now() - start;
  return all;
}

ec::work::curve price_curve(price_cluster& machines, const std::vector<position>& portfolio,
                            std::uint64_t seed, const price_report& done,
                            const ec::work::run_options& options) {
  std::vector<job> jobs;
  for (std::size_t row = 0; row < portfolio.size(); ++row) {
    const tally& result = done.results[row];
    task given = first_task(portfolio[row], seed);
    given.steps = done.steps[row];
    const double room = left_of(portfolio[row].accuracy - result.rounding, result.bias());
    jobs.push_back(job_for(portfolio[row], given, result.range, room));
  }
  return machines.trade_off(jobs, {}, options);
}

}  // namespace ec::cli
