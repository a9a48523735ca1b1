// The diagonal is a cheapest assignment of rows to columns, where an element costs minus its
// logarithm, and the weights are that problem's prices.
#include "variants/solve/balance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "variants/common/scratch.hpp"

namespace ec::lib::detail {
namespace {

constexpr std::size_t none = ~std::size_t{0};
constexpr double unreached = std::numeric_limits<double>::infinity();

/// Dijkstra's, on a dense graph.
struct shortest_paths {
  std::vector<double> distance;
  /// For each node, the one before it, or `none` if it was reached at the start.
  std::vector<std::size_t> previous = std::vector(distance.size(), none);

  /// Returns the nearest node that `is_goal`, or `none`.
  template <class Length, class IsGoal>
  std::size_t search(const Length& length, const IsGoal& is_goal) {
    std::vector<std::size_t> open(distance.size());
    std::iota(open.begin(), open.end(), 0);
    while (!open.empty()) {
      const auto nearest = std::ranges::min_element(open, [&](std::size_t a, std::size_t b) {
        return distance[a] < distance[b] || (distance[a] == distance[b] && is_goal(a));
      });
      const std::size_t from = *nearest;
      if (distance[from] == unreached) break;
      if (is_goal(from)) return from;
      open.erase(nearest);
      for (const std::size_t to : open) {
        const double through = distance[from] + length(from, to);
        if (through >= distance[to]) continue;
        distance[to] = through;
        previous[to] = from;
      }
    }
    return none;
  }
};

/// The nodes of its graphs are columns, each of which stands for its row too.
class balancer {
 public:
  explicit balancer(matrix_view<const float> costs)
      : costs_(costs), n_(costs.rows), prices_(n_), row_of_(n_, none) {}

  std::optional<balance> run() {
    guess_prices();
    for (std::size_t i = 0; i < n_; ++i) {
      if (!assign(i)) return std::nullopt;
    }
    balance made;
    find_blocks(made);
    made.weights.resize(n_);
    std::size_t first = 0;
    for (const std::size_t end : made.block_ends) {
      weigh(std::span(made.columns).subspan(first, end - first), made.weights);
      first = end;
    }
    for (const std::size_t j : made.columns) made.rows.push_back(row_of_[j]);
    return made;
  }

 private:
  [[nodiscard]] double net(std::size_t i, std::size_t j) const { return costs_(i, j) - prices_[j]; }

  /// What it would add to the cost if the row of one column took another. It is never negative.
  [[nodiscard]] double detour(std::size_t from, std::size_t to) const {
    return net(row_of_[from], to) - net(row_of_[from], from);
  }

  /// Any will do, but from each column's mean few rows want the same one.
  void guess_prices() {
    std::vector<double> counts(n_);
    for (std::size_t i = 0; i < n_; ++i) {
      double sum = 0;
      double count = 0;
      for (const float cost : std::span(costs_.row(i), n_)) {
        if (cost != unreached) sum += cost, ++count;
      }
      for (std::size_t j = 0; j < n_; ++j) {
        if (costs_(i, j) != unreached) prices_[j] += costs_(i, j) - (sum / count), ++counts[j];
      }
    }
    for (std::size_t j = 0; j < n_; ++j) prices_[j] /= std::max(counts[j], 1.0);
  }

  /// Gives this row a column, by the cheapest chain of other rows that make way.
  bool assign(std::size_t row) {
    shortest_paths paths{std::vector<double>(n_)};
    for (std::size_t j = 0; j < n_; ++j) paths.distance[j] = net(row, j);
    const std::size_t vacant =
        paths.search([&](std::size_t from, std::size_t to) { return detour(from, to); },
                     [&](std::size_t j) { return row_of_[j] == none; });
    if (vacant == none) return false;
    for (std::size_t j = 0; j < n_; ++j)
      prices_[j] += std::min(paths.distance[j] - paths.distance[vacant], 0.0);
    for (std::size_t j = vacant; j != none; j = paths.previous[j])
      row_of_[j] = paths.previous[j] == none ? row : row_of_[paths.previous[j]];
    return true;
  }

  /// Appends what can be reached from `start` and has not been seen, each after all that it
  /// reaches.
  template <class Leads>
  void explore(std::size_t start, const Leads& leads, std::vector<bool>& seen,
               std::vector<std::size_t>& finished) const {
    seen[start] = true;
    for (std::vector<std::pair<std::size_t, std::size_t>> path{{start, 0}}; !path.empty();) {
      auto& [from, to] = path.back();
      while (to < n_ && (seen[to] || !leads(from, to))) ++to;
      if (to == n_) {
        finished.push_back(from);
        path.pop_back();
      } else {
        seen[to] = true;
        path.emplace_back(std::size_t{to}, 0);
      }
    }
  }

  /// They are the strongly connected components, which Kosaraju's method finds in order.
  void find_blocks(balance& made) const {
    const auto leads = [&](std::size_t j, std::size_t k) {
      return costs_(row_of_[j], k) != unreached;
    };
    std::vector<std::size_t> order;
    std::vector<bool> seen(n_);
    for (std::size_t j = 0; j < n_; ++j) {
      if (!seen[j]) explore(j, leads, seen, order);
    }
    seen.flip();
    for (auto start = order.rbegin(); start != order.rend(); ++start) {
      if (seen[*start]) continue;
      const std::size_t first = made.columns.size();
      explore(
          *start, [&](std::size_t j, std::size_t k) { return leads(k, j); }, seen, made.columns);
      std::ranges::sort(std::span(made.columns).subspan(first));
      made.block_ends.push_back(made.columns.size());
    }
  }

  /// Many prices fit an assignment, and which were found depends on the units. Those halfway
  /// between the highest and the lowest do not.
  void weigh(std::span<const std::size_t> block, std::vector<double>& weights) const {
    const auto distances = [&](bool outward) {
      shortest_paths paths{std::vector(block.size(), unreached)};
      paths.distance[0] = 0;
      const auto length = [&](std::size_t j, std::size_t k) {
        return outward ? detour(block[j], block[k]) : detour(block[k], block[j]);
      };
      paths.search(length, [](std::size_t /*node*/) { return false; });
      return std::move(paths.distance);
    };
    const std::vector<double> out = distances(true);
    const std::vector<double> back = distances(false);
    for (std::size_t k = 0; k < block.size(); ++k) {
      const std::size_t row = row_of_[block[k]];
      weights[row] = net(row, block[k]) - ((out[k] - back[k]) / 2);
    }
  }

  matrix_view<const float> costs_;
  std::size_t n_;
  std::vector<double> prices_;
  std::vector<std::size_t> row_of_;
};

}  // namespace

template <class T>
std::optional<balance> balance_of(matrix_view<const T> a) {
  const std::size_t n = a.rows;
  const scratch<float> costs(n * n);
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t j = 0; j < n; ++j)
      costs[(i * n) + j] =
          static_cast<float>(a(i, j) == 0 ? unreached : -std::log2(std::abs(a(i, j))));
  }
  return balancer({costs.data(), n, n}).run();
}

template std::optional<balance> balance_of(matrix_view<const float>);
template std::optional<balance> balance_of(matrix_view<const double>);

}  // namespace ec::lib::detail
