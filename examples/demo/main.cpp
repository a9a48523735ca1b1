// Sorts a file of numbers with ec::lib::sort, showing which variant runs at each size, and why.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ec/introspect.hpp>
#include <ec/lib/sort.hpp>
#include <filesystem>
#include <random>
#include <utility>

#include "base/files/file.hpp"
#include "numbers.hpp"

namespace {

namespace files = ec::detail::files;

/// A list has no fields for quotes to enclose.
bool applies(const files::table_option& option) {
  return std::string_view(option.name) != "--quotes";
}

void print_usage(std::FILE* to) {
  fmt::print(to, R"(usage: ec-demo [FILE] [-o SORTED] [OPTIONS]
Sorts the numbers in FILE, and shows for several sizes which variant ran, why, and its time beside
std::sort. With no FILE it writes four million random numbers to a temporary file, and sorts those.

{}:
)",
             files::table_options_title);
  for (const files::table_option& each : files::table_options) {
    if (applies(each))
      fmt::print(to, "  {:26} {}\n", std::string(each.name) + " " + each.values, each.purpose);
  }
  fmt::print(to, "  {:26} {}\n", "--round", "Let whole numbers lose digits to fit a double");
}

template <class T>
void write_numbers(const std::string& file, const std::vector<T>& values) {
  std::string text;
  for (const T value : values) fmt::format_to(std::back_inserter(text), "{}\n", value);
  files::replace_file(file, text);
}

demo::numbers read_numbers(const demo::request& given, const std::string& output) {
  demo::list read = demo::read_numbers(given);
  std::fputs(read.notes.c_str(), stderr);
  if (std::error_code absent;
      read.leaves_something && std::filesystem::equivalent(given.file, output, absent)) {
    throw std::runtime_error(output +
                             ": that is the input, which would lose its headings, comments or "
                             "digits; give -o another file");
  }
  return std::move(read.values);
}

demo::numbers made_up_numbers() {
  std::random_device entropy;
  const std::string file =
      std::filesystem::temp_directory_path() / fmt::format("ec-demo-{:08x}.txt", entropy());
  std::mt19937_64 random(entropy());
  std::vector<std::int64_t> values(4'000'000);
  for (auto& value : values) value = static_cast<std::int32_t>(random());
  write_numbers(file, values);
  demo::numbers read = demo::read_numbers({file}).values;
  std::filesystem::remove(file);
  return read;
}

/// The best of three passes, in seconds for one sort. Each pass sorts successive pieces of the
/// file, since a branch predictor would learn a single small one by heart.
template <class T, class Sort>
double time_of(const std::vector<T>& values, std::size_t size, std::vector<T>& work,
               const Sort& sort) {
  const std::size_t pieces = std::clamp<std::size_t>(500'000 / size, 1, values.size() / size);
  double best = HUGE_VAL;
  for (int pass = 0; pass < 3; ++pass) {
    work.assign(values.data(), values.data() + (pieces * size));
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < pieces; ++i) sort(std::span(work).subspan(i * size, size));
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best / static_cast<double>(pieces);
}

std::string duration(double seconds) {
  if (seconds < 1e-6) return fmt::format("{:.0f} ns", seconds * 1e9);
  return seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6)
                        : fmt::format("{:.1f} ms", seconds * 1e3);
}

/// Returns the sorted values.
template <class T>
std::vector<T> show(const std::vector<T>& values, const char* type) {
  const auto& bundle = ec::bundle_of<void(std::span<T>), ec::lib::sort>();
  // std::sort needs an order in which NaN has a place.
  const bool has_nan = std::ranges::any_of(values, [](T x) { return std::isnan(x); });
  const auto nan_last = [](T a, T b) { return !std::isnan(a) && (std::isnan(b) || a < b); };
  const auto standard_sort = [&](std::span<T> v) {
    has_nan ? std::sort(v.begin(), v.end(), nan_last) : std::sort(v.begin(), v.end());
  };

  fmt::print("{} numbers, read as {}\n", values.size(), type);
  std::vector<T> ours;
  std::vector<T> theirs;
  for (std::size_t step = 10, size = 0; size < values.size(); step *= 100) {
    size = std::min(step, values.size());
    // The choice depends on the order of the values too.
    ours.assign(values.data(), values.data() + size);
    const ec::explanation why = bundle.explain(ours);
    const ec::variant chosen = bundle.select(ours);
    // Plain calls would learn, and so try other variants while they are being timed.
    const double our_time =
        time_of(values, size, ours, [&](std::span<T> v) { bundle.call(chosen, v); });
    const double their_time = time_of(values, size, theirs, standard_sort);
    if (!std::ranges::equal(ours, theirs,
                            [&](T a, T b) { return !nan_last(a, b) && !nan_last(b, a); })) {
      throw std::runtime_error("the result differs from that of std::sort");
    }
    fmt::print("\nn = {}: {} took {}, std::sort {}: {:.1f}x\n", size, chosen.name(),
               duration(our_time), duration(their_time), their_time / our_time);
    for (const ec::verdict& said : why.verdicts) {
      fmt::print("  {:21} {}\n", said.variant.name(), said.reason());
    }
  }
  return ours;
}

template <class T>
void finish(const std::vector<T>& sorted, const std::string& output) {
  fmt::print("\nEvery result equals that of std::sort. Least {}, median {}, greatest {}.\n",
             sorted.front(), sorted[sorted.size() / 2], sorted.back());
  files::flush_output();
  if (!output.empty()) write_numbers(output, sorted);
}

void run(const std::vector<double>& values, const std::string& output) {
  finish(show(values, "double"), output);
}

void run(const std::vector<std::int64_t>& values, const std::string& output) {
  if (!std::ranges::all_of(values, std::in_range<std::int32_t, std::int64_t>))
    return finish(show(values, "int64"), output);
  const auto sorted = show(std::vector<std::int32_t>(values.begin(), values.end()), "int32");
  finish(std::vector<std::int64_t>(sorted.begin(), sorted.end()), output);
}

/// With the top bit flipped, they have the same order as signed numbers.
void run(std::vector<std::uint64_t> values, const std::string& output) {
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  for (std::uint64_t& value : values) value ^= top;
  const auto sorted = show(std::vector<std::int64_t>(values.begin(), values.end()), "uint64");
  values.assign(sorted.begin(), sorted.end());
  for (std::uint64_t& value : values) value ^= top;
  finish(values, output);
}

}  // namespace

int main(int argc, char** argv) {
  demo::request given;
  std::string output;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    const auto is_named = [&](const auto& each) { return applies(each) && argument == each.name; };
    if (argument == "-o" && i + 1 < argc) {
      output = argv[++i];
    } else if (argument == "--round") {
      given.rounds = true;
    } else if (std::ranges::any_of(files::table_options, is_named) && i + 1 < argc) {
      const std::string problem = given.format.set(argument, argv[++i]);
      if (problem.empty()) continue;
      fmt::print(stderr, "{}: {}\n", argument, problem);
      return 2;
    } else if (given.file.empty() && !argument.starts_with('-')) {
      given.file = argument;
    } else {
      const bool asked = argument == "--help" || argument == "-h";
      print_usage(asked ? stdout : stderr);
      return asked ? 0 : 2;
    }
  }
  try {
    std::visit([&](const auto& values) { run(values, output); },
               given.file.empty() ? made_up_numbers() : read_numbers(given, output));
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "ec-demo: error: %s\n", failure.what());
    return 1;
  }
}
