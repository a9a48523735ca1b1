// ec-price: prices a portfolio on all the cores, devices and ranks that it is given.
#include <fmt/format.h>

#include <ec/work/cluster.hpp>

#include "base/files/file.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "cli/partition/command.hpp"
#include "cli/price/output.hpp"

namespace {

namespace fs = std::filesystem;
using namespace ec::cli;
using ec::pricing::tally;

struct command_line {
  std::string portfolio;
  ec::detail::files::table_format format;
  bool json = false;
  std::uint64_t seed = 0;
  std::string models;
  std::string checkpoint;
  std::string pareto;
  ec::work::method method = ec::work::method::anneal;
};

struct task {
  decltype(position::model) model;
  ec::pricing::contract option;
  std::uint64_t seed;
};

ec::work::workload<task, tally> pricing_workload() {
  const auto run = [](const task& given, std::uint64_t first, std::uint64_t count) {
    const auto simulate = [&](const auto& model) {
      return ec::pricing::simulate(model, given.option, {first, count, given.seed});
    };
    return std::visit(simulate, given.model);
  };
  return {"ec-price 1", run, std::plus(), &tally::half_width};
}

/// One for these jobs in the cache, or none if that cannot be written.
fs::path default_checkpoint(const std::vector<ec::work::job<task>>& jobs) {
  const fs::path directory = ec::detail::files::cache_directory();
  std::error_code ignored;
  fs::create_directories(directory, ignored);
  if (access(directory.c_str(), W_OK) != 0) return {};
  return directory /
         fmt::format("ec-price-{:016x}.checkpoint", ec::detail::hash_of(ec::detail::packed(jobs)));
}

void price(ec::work::cluster<task, tally>& machines, const command_line& given) {
  const std::vector<position> portfolio = read_portfolio(given.portfolio, given.format);
  std::vector<ec::work::job<task>> jobs;
  for (const auto& [id, model, option, accuracy] : portfolio)
    jobs.push_back({id, {model, option, given.seed}, accuracy});
  if (!given.models.empty() && fs::exists(given.models))
    machines.models() = ec::work::load_models(given.models);

  progress_line line;
  ec::work::run_options options{.method = given.method, .checkpoint = given.checkpoint};
  options.on_progress = [&](const ec::work::progress& reached) { line.show(reached); };
  options.on_failure = [&](const std::string& what) {
    line.erase();
    fmt::print(stderr, "ec-price: warning: {}\n", ec::detail::printable(what));
  };
  if (!given.pareto.empty()) {
    const ec::work::curve found = machines.trade_off(jobs, {}, options);
    line.erase();
    fmt::print("{}", as_table(found));
    ec::detail::files::replace_file(given.pareto, as_svg(found));
  } else {
    if (given.checkpoint.empty()) options.checkpoint = default_checkpoint(jobs);
    const price_report done = machines.run(jobs, options);
    line.erase();
    (given.json ? print_json : print_table)(portfolio, done);
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "standard output");
    print_platforms(done);
    if (std::error_code ignored; given.checkpoint.empty()) fs::remove(options.checkpoint, ignored);
  }
  if (!given.models.empty()) ec::work::save_models(machines.models(), given.models);
}

void add_options(CLI::App& app, command_line& given) {
  app.add_option("PORTFOLIO", given.portfolio, "A CSV file with an option on each line")
      ->required();
  auto* json = app.add_flag("--json", given.json, "Print JSON");
  add_count(app, "--seed", "Chooses the paths (default: 0)",
            [&](std::uint64_t n) { given.seed = n; });
  app.add_option("--models", given.models, "Take models from this file, and save new ones in it")
      ->type_name("FILE");
  app.add_option("--checkpoint", given.checkpoint,
                 "Keep finished shares here (default: in the cache, until the run ends)")
      ->type_name("FILE");
  app.add_option("--pareto", given.pareto,
                 "In place of prices, print what each accuracy costs in time, and plot it")
      ->type_name("FILE.svg")
      ->excludes(json);
  add_method_option(app, given.method);
  add_table_options(app, given.format);
  app.footer(
      "Run it under mpirun to use several processes or machines.\n"
      "Exit status: 0 fine, 1 a problem found or bad input, 2 bad usage.");
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app("Prices options by Monte Carlo, each to its own accuracy.", "ec-price");
  command_line given;
  add_options(app, given);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& failure) {
    return app.exit(failure) == 0 ? 0 : 2;
  }
  ec::work::cluster<task, tally> machines(pricing_workload(), ec::ranks::world());
  if (!machines.serve()) price(machines, given);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "ec-price: error: %s\n", failure.what());
  return 1;
}
