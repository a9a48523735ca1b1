// Clusters the rows of a CSV file.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "base/files/file.hpp"
#include "kmeans.hpp"
#include "table.hpp"

namespace {

void write_labels(const std::string& file, const kmeans::table& read,
                  const kmeans::clustering& found) {
  std::string text = "line,cluster\n";
  for (std::size_t i = 0; i < read.lines.size(); ++i)
    text += fmt::format("{},{}\n", read.lines[i], found.labels[i] + 1);
  ec::detail::files::replace_file(file, text);
}

/// A column's name, and its centres: to six digits, or as many as show their whole parts and tell
/// them apart.
std::vector<std::string> column_text(const kmeans::table& read, const kmeans::clustering& found,
                                     std::size_t column) {
  std::vector<double> offsets;
  for (std::size_t i = column; i < found.centres.size(); i += read.names.size())
    offsets.push_back(found.centres[i]);
  std::vector<double> sorted = offsets;
  std::ranges::sort(sorted);
  std::vector<std::string> text{ec::detail::printable(read.names[column])};
  for (const double offset : offsets) {
    const auto [first, last] = std::ranges::equal_range(sorted, offset);
    double gap = last != sorted.end() ? *last - offset : HUGE_VAL;
    if (first != sorted.begin()) gap = std::min(gap, offset - first[-1]);
    const long double centre = read.origins[column] + offset;
    long double digits = std::abs(centre) < 1e19 ? std::log10(std::abs(centre)) + 1 : 0;
    // A smaller gap is the noise of rounding.
    if (gap > std::abs(offset) * (found.is_in_floats ? 1e-6 : 1e-14))
      digits = std::max(digits, std::log10(std::abs(centre) / gap) + 4);
    text.push_back(fmt::format("{:.{}g}", centre, static_cast<int>(std::clamp(digits, 6.L, 19.L))));
  }
  return text;
}

void report(const kmeans::table& read, const kmeans::clustering& found, std::size_t clusters) {
  std::vector<std::uint32_t> counts(clusters);
  for (const std::uint32_t each : found.labels) ++counts[each];
  std::vector<std::string> lines{fmt::format("{:>8} {:>8}", "cluster", "points")};
  for (std::size_t c = 0; c < clusters; ++c)
    lines.push_back(fmt::format("{:8} {:8}", c + 1, counts[c]));
  for (std::size_t column = 0; column < read.names.size(); ++column) {
    const std::vector<std::string> text = column_text(read, found, column);
    std::size_t width = 12;
    for (const std::string& each : text) width = std::max(width, each.size());
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i] += fmt::format(" {:>{}}", text[i], width);
  }
  fmt::print("{} points {} after {} rounds of {}\n", found.labels.size(),
             found.has_settled ? "settled" : "had not settled", found.rounds, found.variant);
  for (const std::string& line : lines) fmt::print("{}\n", line);
  ec::detail::files::flush_output();
}

}  // namespace

int main(int argc, char** argv) {
  kmeans::request given;
  std::size_t clusters = 3;
  std::string labels;
  CLI::App app("Clusters the rows of a CSV file by k-means, and prints the centres.", "ec-kmeans");
  app.add_option("FILE", given.file, "The CSV file")->required();
  app.add_option("-k,--clusters", clusters, "How many clusters; 3 by default")
      ->check(CLI::Range(1, 100'000));
  app.add_option("--columns", given.columns, "Their names; by default all that have numbers")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--labels", labels, "Writes each line's cluster to this file");
  add_table_options(app, given.format);
  const auto take_totals = [&](const std::string& what) {
    given.totals = what == "keep" ? kmeans::doubtful_totals::keep : kmeans::doubtful_totals::drop;
  };
  app.add_option_function<std::string>("--totals", take_totals, "For lines that may be totals")
      ->check(CLI::IsMember({"keep", "drop"}))
      ->group(ec::detail::files::table_options_title);
  try {
    app.parse(argc, argv);
    std::error_code absent;
    if (std::filesystem::equivalent(given.file, labels, absent))
      throw std::runtime_error(labels + ": that is the input; give --labels another file");
    const kmeans::table read = kmeans::read_table(given);
    fmt::print(stderr, "{}", read.notes);
    const kmeans::clustering found =
        kmeans::cluster({read.values.data(), read.lines.size(), read.names.size()}, clusters);
    if (!labels.empty()) write_labels(labels, read, found);
    report(read, found, clusters);
  } catch (const CLI::ParseError& misuse) {
    return app.exit(misuse) == 0 ? 0 : 2;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "ec-kmeans: error: {}\n", failure.what());
    return 1;
  }
}
