#include "cli/partition/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/clock.hpp"
#include "base/files/file.hpp"
#include "base/files/json.hpp"
#include "base/text.hpp"
#include "workloads/partition/instance.hpp"

namespace ec::cli {

using namespace detail;
namespace {

using namespace ec::work;

matrix matrix_in(const files::json_field& rows) {
  matrix read;
  for (const files::json_field& row : rows.elements()) {
    std::vector<double>& cells = read.emplace_back();
    for (const files::json_field& each : row.elements())
      cells.push_back(each.is_null() ? cannot : each.number());
  }
  return read;
}

/// Only a missing one is zero.
matrix setup_in(const files::json_field& parent) {
  if (parent["setup"].is_null()) return {};
  matrix read = matrix_in(parent["setup"]);
  if (read.empty()) parent["setup"].refuse("one with a row for each platform");
  return read;
}

void warn_of_others(const files::json_field& object, const std::vector<std::string>& known) {
  for (const auto& [name, value] : object.members()) {
    if (std::ranges::count(known, lowercase(trim(name))) == 0) {
      fmt::print(stderr, "ecbundle: warning: ignoring {}, which is none of {}\n", shown(name),
                 fmt::join(known, ", "));
    }
  }
}

problem read_problem(const std::string& file) {
  using workloads::most_cells;
  // Work and setup, for time and for each limit.
  constexpr std::size_t matrices = 2 * (1 + workloads::most_limits);
  constexpr std::size_t others = 1 << 16;
  const files::json_document document(files::read_file(file, 256), 32,
                                      {.entries = most_cells,
                                       .all_entries = (matrices * most_cells) + others,
                                       .strings_and_objects = others});
  const files::json_field root = document.root();
  warn_of_others(root, {"work", "setup", "limits"});
  problem read{matrix_in(root["work"]), setup_in(root)};
  if (root["limits"].is_null()) return read;
  for (const files::json_field& each : root["limits"].elements()) {
    warn_of_others(each, {"name", "most", "work", "setup"});
    read.limits.push_back({printable(each["name"].text()), each["most"].number(),
                           matrix_in(each["work"]), setup_in(each)});
  }
  return read;
}

void print_json(const partitioning& found) {
  fmt::print(R"({{"makespan": {}, "lower_bound": {}, )", found.makespan, found.lower_bound);
  if (!found.totals.empty()) fmt::print(R"("totals": [{}], )", fmt::join(found.totals, ", "));
  const char* before = R"("allocation": [)";
  for (const std::vector<double>& row : found.allocation)
    fmt::print("{}\n  [{}]", std::exchange(before, ","), fmt::join(row, ", "));
  fmt::print("]}}\n");
}

void print_table(const problem& given, const partitioning& found) {
  fmt::print("makespan {:.6g} s, {:.2f}% above the lower bound of {:.6g} s\n", found.makespan,
             100 * found.gap(), found.lower_bound);
  for (std::size_t k = 0; k < found.totals.size(); ++k) {
    fmt::print("{} {:.6g}, of at most {:.6g}\n", given.limits[k].name, found.totals[k],
               given.limits[k].most);
  }
  fmt::print("\nplatform    seconds  tasks\n");
  for (std::size_t i = 0; i < given.work.size(); ++i) {
    double load = 0;
    std::string tasks;
    for (std::size_t j = 0; j < given.work[i].size(); ++j) {
      const double share = found.allocation[i][j];
      if (share == 0) continue;
      load += (share * given.work[i][j]) + (given.setup.empty() ? 0 : given.setup[i][j]);
      tasks += share == 1 ? fmt::format(" {}", j) : fmt::format(" {}({:.3g}%)", j, 100 * share);
    }
    fmt::print("{:8} {:10.5g} {}\n", i, load, tasks);
  }
}

}  // namespace

void ec_partition_command(const partition_request& request) try {
  const double start = now();
  const problem given = read_problem(request.file);
  partition_options options = request.options;
  if (auto& limit = options.time_limit) {
    *limit -= std::chrono::duration<double>(now() - start);
    limit = std::max(*limit, limit->zero());
  }
  const partitioning found = partition(given, options);
  request.json ? print_json(found) : print_table(given, found);
} catch (const std::invalid_argument& failure) {
  throw std::runtime_error(request.file + ": " + failure.what());
}

}  // namespace ec::cli
