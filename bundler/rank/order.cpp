#include "bundler/rank/order.hpp"

#include <array>
#include <ranges>
#include <span>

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

/// Widest first. Those in one item count as equals.
constexpr std::array vector_levels{"avx10_2", "avx10_1", "avx512f,sve2", "avx2,sve", "avx",
                                   "sse4_2",  "sse4_1",  "ssse3",        "sse3",     "sse2,neon"};

bool mentions_cpu(const formula& part) {
  return part.op == operation::cpu || std::ranges::any_of(part.operands, mentions_cpu);
}

/// The position of the widest level that the variant requires, which is past the end for none.
std::size_t level_of(const bundle& of, std::size_t index, logic& solver) {
  if (std::ranges::none_of(of.variants[index].clauses, mentions_cpu, &clause::as_formula))
    return vector_levels.size();
  std::string at_least;
  for (std::size_t level = 0; level < vector_levels.size(); ++level) {
    const auto present = solver.has_any(at_least.append(",").append(vector_levels[level]));
    if (present && solver.check({solver.holds(index), !*present}) == z3::unsat) return level;
  }
  return vector_levels.size();
}

/// In a template bundle, how much a variant says of the instances that it is for. Implication
/// cannot see that, since within one instance it is simply true.
std::size_t narrowness(const variant& each, const bundle& of) {
  if (!of.declared.is_template) return 0;
  if (!each.declared.is_template) return max_clauses + 1;
  const auto is_settled = [](const clause& part) {
    return part.as_formula.is_true() && part.text != "true";
  };
  return std::size_t{each.declared.is_constrained} +
         static_cast<std::size_t>(std::ranges::count_if(each.clauses, is_settled));
}

class sorter {
 public:
  sorter(const bundle& of, logic& solver) : of_(of), implies_(of.variants.size(), solver) {
    for (std::size_t i = 0; i < of.variants.size(); ++i) levels_.push_back(level_of(of, i, solver));
  }

  ranking sort() {
    ranking made;
    made.tied.resize(of_.variants.size());
    std::vector<std::size_t> clones;
    std::vector<std::size_t> later_combinations;
    for (std::size_t i = 0; i < of_.variants.size(); ++i) {
      const variant& each = of_.variants[i];
      const auto is_earlier = [&](std::size_t other) {
        return of_.variants[other].declared.usr == each.declared.usr;
      };
      (!each.target.empty()                                                   ? clones
       : each.combination != 0 && std::ranges::any_of(made.order, is_earlier) ? later_combinations
                                                                              : made.order)
          .push_back(i);
    }
    auto no_ties = made.tied;
    sort(made.order, made.tied);
    sort(clones, no_ties);
    for (const std::size_t each : std::views::reverse(later_combinations)) {
      const auto usr = [&](std::size_t i) -> const std::string& {
        return of_.variants[i].declared.usr;
      };
      made.order.insert(std::ranges::find(made.order, usr(each), usr) + 1, each);
    }
    for (const std::size_t each : clones) place_clone(each, made.order);
    return made;
  }

 private:
  /// EC_TARGETS must not put a body ahead of a special case or of threads. So a clone takes its
  /// body's place, and passes only what is there for a narrower CPU.
  void place_clone(std::size_t index, std::vector<std::size_t>& order) const {
    const variant& clone = of_.variants[index];
    const auto passes = [&](std::size_t i) {
      const variant& other = of_.variants[i];
      return other.rank == clone.rank && other.leases() == clone.leases() &&
             levels_[index] < levels_[i] && levels_[i] < vector_levels.size();
    };
    auto at = std::ranges::find_if(order, [&](std::size_t i) {
      return of_.variants[i].target.empty() && of_.variants[i].declared.usr == clone.declared.usr &&
             of_.variants[i].combination == clone.combination;
    });
    while (at != order.begin() && passes(at[-1])) --at;
    order.insert(at, index);
  }

  void sort(std::vector<std::size_t>& order, std::vector<std::vector<std::size_t>>& tied) {
    const auto rank = [&](std::size_t i) { return of_.variants[i].rank; };
    std::ranges::stable_sort(order, std::greater{}, rank);
    for (auto next = order.begin(); next != order.end(); ++next) {
      const std::span left(next, std::find_if(next, order.end(), [&](std::size_t i) {
                             return rank(i) != rank(*next);
                           }));
      std::vector<std::size_t> best = contenders(left);
      // There is always one, unless the solver's giving up has made the relation cyclic.
      if (best.empty()) continue;
      const auto first = std::ranges::find(left, best.front());
      std::rotate(left.begin(), first, first + 1);
      tied[*next].assign(best.begin() + 1, best.end());
    }
  }

  /// In order, those that nothing else in `left` has a reason to precede.
  std::vector<std::size_t> contenders(std::span<const std::size_t> left) {
    std::vector<std::size_t> specific;
    std::ranges::copy_if(left, std::back_inserter(specific), [&](std::size_t b) {
      return std::ranges::none_of(left, [&](std::size_t a) {
        return a != b && implies_.holds(a, b) &&
               (!implies_.holds(b, a) ||
                narrowness(of_.variants[a], of_) > narrowness(of_.variants[b], of_));
      });
    });
    std::vector<std::size_t> widest;
    std::ranges::copy_if(specific, std::back_inserter(widest), [&](std::size_t b) {
      // A level says nothing of how one core compares with several, or with a device.
      return std::ranges::none_of(specific, [&](std::size_t a) {
        return levels_[a] < levels_[b] && of_.variants[a].leases() == of_.variants[b].leases();
      });
    });
    return widest;
  }

  const bundle& of_;
  implications implies_;
  std::vector<std::size_t> levels_;
};

}  // namespace

ranking static_order(const bundle& of, logic& solver) { return sorter(of, solver).sort(); }

}  // namespace ec::bundler
