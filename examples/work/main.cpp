// Estimates areas by throwing darts, on as many ranks as mpirun starts.
#include <cstdio>
#include <ec/work/cluster.hpp>

namespace {

/// The quarter of |x|^power + |y|^power <= 1.
struct shape {
  double power;
};

struct score {
  double darts;
  double hits;
};

/// A function of the dart's number alone, so that the split does not change the result.
double coordinate(std::uint64_t n) {
  for (int round = 0; round < 3; ++round) n = (n ^ (n >> 31U)) * 0xbf58476d1ce4e5b9U;
  return static_cast<double>(n >> 11U) * 0x1p-53;
}

score throw_darts(const shape& at, std::uint64_t first, std::uint64_t count) {
  score made{static_cast<double>(count), 0};
  for (std::uint64_t n = first; n < first + count; ++n) {
    const double reach =
        std::pow(coordinate(2 * n), at.power) + std::pow(coordinate((2 * n) + 1), at.power);
    made.hits += reach <= 1 ? 1 : 0;
  }
  return made;
}

score added(const score& a, const score& b) { return {a.darts + b.darts, a.hits + b.hits}; }

double error_of(const score& made) {
  return 4 * 1.96 * std::sqrt(made.hits * (made.darts - made.hits) / made.darts) / made.darts;
}

}  // namespace

int main() {
  ec::work::cluster<shape, score> machines({"darts", throw_darts, added, error_of},
                                           ec::ranks::world());
  if (machines.serve()) return 0;

  const std::vector<ec::work::job<shape>> jobs{{"circle", {2}, 0.002}, {"diamond", {1}, 0.004}};
  std::printf("%s\n", as_table(machines.trade_off(jobs)).c_str());
  const auto done = machines.run(jobs);
  for (std::size_t i = 0; i < jobs.size(); ++i)
    std::printf("%s: %.2f\n", jobs[i].name.c_str(),
                4 * done.results[i].hits / done.results[i].darts);
}
