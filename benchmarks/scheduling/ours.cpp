#include <ec/scheduler.hpp>

#include "base/clock.hpp"
#include "benchmarks/scheduling/runtimes.hpp"
#include "benchmarks/scheduling/work.hpp"

namespace graphs {
namespace {

using ec::bundle_of;

ec::scheduler& tasks() {
  static ec::scheduler one;
  return one;
}

}  // namespace

double ours(matrix& a) {
  const auto tile = [&](std::size_t index) { return std::span(a.at(index), a.n * a.n); };
  return ec::detail::least_time(1, [&] {
    cholesky(
        a.tiles, [&](auto c) { tasks().submit(bundle_of<work::factor>().bind(a.n, tile(c))); },
        [&](auto l, auto c) {
          tasks().submit(bundle_of<work::divide>().bind(a.n, tile(l), tile(c)));
        },
        [&](auto x, auto c) {
          tasks().submit(bundle_of<work::square>().bind(a.n, tile(x), tile(c)));
        },
        [&](auto x, auto y, auto c) {
          tasks().submit(bundle_of<work::update>().bind(a.n, tile(x), tile(y), tile(c)));
        });
    tasks().wait();
  });
}

double ours(const chains& work) {
  std::vector<double> cells(work.cells());
  return ec::detail::least_time(1, [&] {
    work.each([&](auto a, auto b, auto c) {
      tasks().submit(bundle_of<work::nothing>().bind(cells[a], cells[b], cells[c]));
    });
    tasks().wait();
  });
}

}  // namespace graphs
