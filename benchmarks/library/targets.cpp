// The sorts, the algebra and the searches beside their peers.
#include <ec/lib/match_template.hpp>

#include "benchmarks/library/peers.hpp"
#include "benchmarks/library/rounds.hpp"
#include "variants/closest_pair/inputs.hpp"
#include "variants/floyd_warshall/inputs.hpp"
#include "variants/lcs/inputs.hpp"
#include "variants/solve/inputs.hpp"
#include "variants/sort/inputs.hpp"

namespace bench {
namespace {

using namespace ec::lib::detail;
using factor = ec::lib::matrix_view<const float>;
using result = ec::lib::matrix_view<float>;
using sorter = void(std::span<std::int32_t>);

constexpr double paper_s_best = 1 / 3.4;

std::mt19937_64 seeded(1);

template <sorter* Ours>
bool sorting(const char* what, const std::vector<std::int32_t>& input, double to_vqsort,
             double to_tbb) {
  auto ours = input;
  auto theirs = input;
  contender first = plain_call<Ours>(std::span(ours));
  first.reset = [&] { ours = input; };
  const auto reset = [&] { theirs = input; };
  const bool met = compare(what,
                           {first,
                            {"vqsort", [&] { peer::vqsort(theirs); }, reset},
                            {"vqsort without AVX-512", [&] { peer::narrow_vqsort(theirs); }, reset},
                            {"tbb::parallel_sort", [&] { peer::tbb_sort(theirs); }, reset}},
                           {to_vqsort, to_vqsort, to_tbb});
  require_same(ours, theirs);
  return met;
}

bool linear_systems() {
  constexpr std::size_t n = 1000;
  constexpr void (*solve)(factor, std::span<const float>, std::span<float>) = ec::lib::solve;
  constexpr void (*inverse)(factor, result) = ec::lib::inverse;
  auto [a, b, x] = random_system<float>(n, seeded);
  auto textbook = x;
  auto eigen = x;
  const float* cells = a.cells.data();
  const float* right = b.data();
  const bool solves =
      compare("solve, 1,000 floats",
              {plain_call<solve>(factor(a), std::span(b), std::span(x)),
               {"the textbook", [&] { peer::solve(cells, right, textbook.data(), n); }},
               {"Eigen", [&] { peer::eigen_solve(cells, right, eigen.data(), n); }}},
              {paper_s_best, 1});
  require_same(x, textbook, 1e-5);
  require_same(x, eigen, 1e-5);

  auto inverted = a;
  textbook = eigen = a.cells;
  const bool inverts = compare("inverse, 1,000 floats",
                               {plain_call<inverse>(factor(a), result(inverted)),
                                {"the textbook", [&] { peer::inverse(cells, textbook.data(), n); }},
                                {"Eigen", [&] { peer::eigen_inverse(cells, eigen.data(), n); }}},
                               {paper_s_best, 1});
  require_same(inverted.cells, textbook, 1e-5);
  require_same(inverted.cells, eigen, 1e-5);
  return solves && inverts;
}

bool shortest_paths() {
  constexpr void (*floyd_warshall)(result) = ec::lib::floyd_warshall;
  const auto graph = random_graph<float>(1000, seeded);
  auto ours = graph;
  auto theirs = graph.cells;
  contender first = plain_call<floyd_warshall>(result(ours));
  first.reset = [&] { ours = graph; };
  const bool met = compare("floyd_warshall, 1,000 floats",
                           {first,
                            {"the textbook", [&] { peer::floyd_warshall(theirs.data(), 1000); },
                             [&] { theirs = graph.cells; }}},
                           {paper_s_best});
  require_same(ours.cells, theirs, 1e-4);
  return met;
}

bool subsequences() {
  const std::string letters = std::get<1>(random_words(30'000'000, seeded));
  const std::string a = letters.substr(0, 2500);
  const std::string b = letters.substr(2500, 2500);
  require_same<std::size_t>({ec::lib::lcs(a, b).size()}, {peer::lcs(a, b).size()});
  return compare("lcs, 2,500 letters",
                 {plain_call<ec::lib::lcs>(std::string_view(a), std::string_view(b)),
                  {"the textbook", [&] { peer::lcs(a, b); }}},
                 {paper_s_best});
}

bool closest_points() {
  const auto points = scattered_points(1'000'000, seeded);
  require_same<double>({ec::lib::closest_pair(points).distance}, {peer::closest_distance(points)},
                       1e-15);
  return compare("closest_pair, 1M",
                 {plain_call<ec::lib::closest_pair>(std::span(points)),
                  {"the textbook", [&] { peer::closest_distance(points); }}},
                 {paper_s_best});
}

bool matching() {
  auto image = random_grid<std::uint8_t>(640, 480, seeded);
  auto pattern = random_grid<std::uint8_t>(17, 17, seeded);
  auto ours = random_grid<std::uint32_t>(624, 464, seeded);
  auto theirs = ours;
  const auto& bundle = ec::bundle_of<ec::lib::match_template>();
  const ec::variant reference = bundle.find("match_portable");
  const bool met =
      compare("match_template, 17x17 in 640x480",
              {plain_call<ec::lib::match_template>(ec::lib::image_view<const std::uint8_t>(image),
                                                   ec::lib::image_view<const std::uint8_t>(pattern),
                                                   ec::lib::image_view<std::uint32_t>(ours)),
               {"the reference", [&] { bundle.call(reference, image, pattern, theirs); }}},
              {0.1});
  require_same(ours.cells, theirs.cells);
  return met;
}

}  // namespace

bool against_sorts() {
  constexpr std::size_t size = 1 << 22;
  const bool any = sorting<ec::lib::sort>(
      "sort, 4M int32", in_any_order<std::int32_t>(size, seeded), 1 / 1.2, 1.0 / 6);
  return sorting<ec::lib::sort_mostly_sorted>(
             "sort_mostly_sorted, 4M int32", mostly_in_order<std::int32_t>(size, seeded), 0.5, 0) &&
         any;
}

bool against_textbooks() {
  const std::vector<bool> met{linear_systems(), shortest_paths(), subsequences(), closest_points(),
                              matching()};
  return std::ranges::count(met, false) == 0;
}

}  // namespace bench
