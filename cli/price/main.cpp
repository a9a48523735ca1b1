// ec-price: prices a portfolio on all the cores, devices and ranks that it is given.
#include <fmt/format.h>

#include <csignal>
#include <set>

#include "base/files/file.hpp"
#include "base/text.hpp"
#include "cli/options.hpp"
#include "cli/partition/command.hpp"
#include "cli/price/files.hpp"
#include "cli/price/output.hpp"

namespace {

namespace fs = std::filesystem;
using namespace ec::cli;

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

/// Returns whether every accuracy was had.
bool price(price_cluster& machines, const command_line& given) {
  check_distinct({{"the portfolio", given.portfolio},
                  {"--checkpoint", given.checkpoint},
                  {"--models", given.models},
                  {"--pareto", given.pareto}});
  const std::vector<position> portfolio = read_portfolio(given.portfolio, given.format);
  if (!given.models.empty() && fs::exists(given.models))
    machines.models() = ec::work::load_models(given.models);

  progress_line line;
  std::set<std::string> warnings;
  const bool has_checkpoint = !given.checkpoint.empty();
  const ec::work::run_options options{
      .method = given.method,
      .checkpoint =
          has_checkpoint ? fs::path(given.checkpoint) : default_checkpoint(portfolio, given.seed),
      .on_progress = [&](const ec::work::progress& reached) { line.show(reached); },
      .on_failure =
          [&](const std::string& what) {
            line.erase();
            if (warnings.insert(what).second)
              tell("ec-price: warning: {}\n", ec::detail::printable(what));
          },
      .needs_checkpoint = has_checkpoint};
  const price_report done = price_all(machines, portfolio, given.seed, options);
  const bool is_accurate = std::ranges::all_of(done.shortfalls, &std::string::empty);
  std::optional<ec::work::curve> curve;
  if (!given.pareto.empty() && is_accurate)
    curve = price_curve(machines, portfolio, given.seed, done, options);
  line.erase();

  if (given.pareto.empty()) (given.json ? print_json : print_table)(portfolio, done);
  if (curve) fmt::print("{}", as_table(*curve));
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "standard output");
  if (given.pareto.empty()) print_platforms(done);
  print_shortfalls(portfolio, done);
  if (curve) ec::detail::files::replace_file(given.pareto, as_svg(*curve));
  if (!has_checkpoint) remove_checkpoint(options.checkpoint);
  if (!given.models.empty()) ec::work::save_models(machines.models(), given.models);
  return is_accurate;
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
      "Exit status: 0 fine, 1 bad input or an accuracy that cannot be had, 2 bad usage.");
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
  // A limit on the size of files is then a failed write, which the default checkpoint survives.
  std::signal(SIGXFSZ, SIG_IGN);
  price_cluster machines(pricing_workload(), ec::ranks::world());
  return machines.serve() || price(machines, given) ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "ec-price: error: %s\n", failure.what());
  return 1;
}
