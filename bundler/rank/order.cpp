#include "bundler/rank/order.hpp"

#include <numeric>

namespace ec::bundler {
namespace {

/// Answers "does a imply b?" with few calls of the solver. A counterexample to one implication
/// refutes many others, and known implications chain.
class implications {
 public:
  implications(std::size_t count, logic& solver)
      : solver_(solver), known_(count, std::vector<std::optional<bool>>(count)) {}

  bool holds(std::size_t a, std::size_t b) {
    if (!known_[a][b]) decide(a, b);
    return known_[a][b] == true;
  }

 private:
  void decide(std::size_t a, std::size_t b) {
    for (std::size_t via = 0; via < known_.size(); ++via) {
      if (known_[a][via] == true && known_[via][b] == true) {
        known_[a][b] = true;
        return;
      }
    }
    const z3::check_result result = solver_.check({solver_.holds(a), !solver_.holds(b)});
    known_[a][b] = result == z3::unsat;
    if (result != z3::sat) return;
    const z3::model witness = solver_.witness();
    std::vector<bool> applies;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      applies.push_back(witness.eval(solver_.holds(i), true).is_true());
    }
    for (std::size_t x = 0; x < known_.size(); ++x) {
      for (std::size_t y = 0; applies[x] && y < known_.size(); ++y) {
        if (!applies[y]) known_[x][y] = false;
      }
    }
  }

  logic& solver_;
  std::vector<std::vector<std::optional<bool>>> known_;
};

}  // namespace

std::vector<std::size_t> static_order(const bundle& of, logic& solver) {
  const auto rank = [&](std::size_t i) { return of.variants[i].rank; };
  std::vector<std::size_t> order(of.variants.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, std::greater{}, rank);

  implications implies(order.size(), solver);
  for (auto next = order.begin(); next != order.end(); ++next) {
    const std::ranges::subrange left(next, std::find_if(next, order.end(), [&](std::size_t i) {
                                       return rank(i) != rank(*next);
                                     }));
    const auto first = std::ranges::find_if(left, [&](std::size_t b) {
      return std::ranges::none_of(left, [&](std::size_t a) {
        return a != b && implies.holds(a, b) && !implies.holds(b, a);
      });
    });
    // There is always one, unless the solver's giving up has made the relation cyclic.
    if (first != left.end()) std::rotate(next, first, first + 1);
  }
  return order;
}

}  // namespace ec::bundler
