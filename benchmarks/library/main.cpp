// ec::lib, planned, beside its peers and beside its own variants.
// usage: library-benchmark ECBUNDLE LIBRARY [PART...]
//
// The plan is kept in the file that EC_PLAN names, and only the first run takes minutes to make it.
#include <cstdio>
#include <cstdlib>
#include <map>

#include "benchmarks/library/rounds.hpp"
#include "tests/support/process.hpp"

namespace {

/// The overloads that are measured, and those that they call.
constexpr const char* bundles[] = {
    "ec::lib::sort(std::span<int>)",
    "ec::lib::sort(std::span<long>)",
    "ec::lib::sort_mostly_sorted(std::span<int>)",
    "ec::lib::merge(std::span<const int>, std::span<const int>, std::span<int>)",
    "ec::lib::partition(std::span<int>, int)",
    ("ec::lib::matmul(ec::lib::matrix_view<const float>, ec::lib::matrix_view<const float>, "
     "ec::lib::matrix_view<float>)"),
    "ec::lib::solve(ec::lib::matrix_view<const float>, std::span<const float>, std::span<float>)",
    "ec::lib::inverse(ec::lib::matrix_view<const float>, ec::lib::matrix_view<float>)",
    "ec::lib::floyd_warshall(ec::lib::matrix_view<float>)",
    "convolve",
    "median_filter",
    "filter2d",
    "sobel",
    "prewitt",
    "match_template",
    "lcs",
    "closest_pair"};

bool passes(const std::vector<std::string>& command) {
  std::fflush(stdout);
  const test::finished done = test::run(command, {"EC_PLAN=" + test::given("EC_PLAN")});
  std::printf("%s%s", done.status == 0 ? "" : done.out.c_str(), done.err.c_str());
  return done.status == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const auto plan = [&] {
    std::vector<std::string> command{argv[1], "plan", argv[2]};
    for (const char* each : bundles) command.insert(command.end(), {"--bundle", each});
    return passes(command);
  };
  const std::map<std::string, std::function<bool()>> parts{
      {"plan", plan},
      {"sorts", bench::against_sorts},
      {"textbooks", bench::against_textbooks},
      {"sweep", [] { return bench::sweep_sizes("sort-sweep.svg"); }}};
  std::vector<std::string> wanted(argv + 3, argv + argc);
  if (wanted.empty()) wanted = {"plan", "sorts", "textbooks", "sweep"};
  bool met = true;
  for (const std::string& name : wanted) met = parts.at(name)() && met;
  return met ? 0 : 1;
}
