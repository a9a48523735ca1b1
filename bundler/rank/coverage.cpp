#include "bundler/rank/coverage.hpp"

#include <fmt/format.h>

#include "bundler/rank/counterexample.hpp"

namespace ec::bundler {
namespace {

/// Enumerations can hold other values, but a hole that needs one would be noise.
void assume_named_enumerators(logic& solver, std::vector<z3::expr>& conditions) {
  for (const auto& [value, source] : solver.unknowns()) {
    if (source->enumerators.empty() || !value.is_bv()) continue;
    z3::expr_vector choices(solver.context());
    for (const auto& [name, number] : source->enumerators) {
      choices.push_back(value == solver.context().bv_val(number, source->type.bits));
    }
    conditions.push_back(z3::mk_or(choices));
  }
}

void warn_of_hole(const bundle& of, logic& solver, diagnostics& found) {
  if (std::ranges::any_of(of.variants, &variant::always_runs)) return;
  z3::expr_vector sure(solver.context());
  z3::expr_vector any(solver.context());
  for (std::size_t i = 0; i < of.variants.size(); ++i) {
    any.push_back(solver.holds(i));
    if (!of.variants[i].may_decline) sure.push_back(solver.holds(i));
  }
  std::vector<z3::expr> assumptions;
  assume_named_enumerators(solver, assumptions);

  std::string hole;
  if (const auto example = counterexample(z3::mk_or(any), assumptions, of.declared, solver)) {
    hole = example->empty() ? "any call" : *example;
  } else if (const auto risky = counterexample(z3::mk_or(sure), assumptions, of.declared, solver)) {
    hole = (risky->empty() ? "a call" : *risky) + " when the variants that apply decline";
  } else {
    return;
  }
  found.warning(of.declared.where,
                fmt::format("bundle '{}' has a hole: nothing covers {}; such a call throws "
                            "ec::no_variant, unless you add a variant with no requirements",
                            of.declared.qualified_name(), hole));
}

/// `reached` says of a call that it comes to the variant at `index`.
void note_tie(const bundle& of, std::size_t index, const std::vector<std::size_t>& tied,
              const std::vector<z3::expr>& reached, logic& solver, diagnostics& found) {
  const function& ahead = of.variants[index].declared;
  const auto rival = std::ranges::find_if(tied, [&](std::size_t other) {
    std::vector<z3::expr> both = reached;
    both.push_back(solver.holds(other));
    // Those made from one description or Highway body cannot be given different ranks.
    return of.variants[other].declared.where != ahead.where && solver.check(both) == z3::sat;
  });
  if (rival == tied.end()) return;
  found.add({ahead.where,
             severity::note,
             fmt::format("variant '{}' goes ahead of '{}' only by its name, and both can apply to "
                         "one call; use EC_RANK to say which is better",
                         ahead.name, of.variants[*rival].declared.name),
             {}});
}

}  // namespace

void check_coverage(const bundle& of, const ranking& sorted, logic& solver, diagnostics& found) {
  std::vector<z3::expr> none_earlier;
  for (const std::size_t i : sorted.order) {
    const variant& each = of.variants[i];
    std::vector<z3::expr> reached = none_earlier;
    reached.push_back(solver.holds(i));
    if (!each.unconditional() && solver.check(reached) == z3::unsat) {
      if (solver.check({solver.holds(i)}) == z3::unsat) {
        // A template is expected to rule itself out for some types.
        if (!each.declared.is_template) {
          found.warning(each.declared.where,
                        fmt::format("variant '{}' can never run: its requirements cannot all hold",
                                    each.declared.name));
        }
      } else if (!of.metric && !of.strategy && !of.is_extension && !each.is_description &&
                 each.target.empty() && each.combination == 0 && !of.learns &&
                 !of.declared.is_template) {
        // A plan or a strategy is there to choose among such variants.
        found.add(
            {each.declared.where,
             severity::note,
             fmt::format("variant '{}' will never run unless it is asked for by name: wherever "
                         "it applies, so does one that is ranked ahead of it; see EC_RANK",
                         each.declared.name),
             {}});
      }
    }
    note_tie(of, i, sorted.tied[i], reached, solver, found);
    if (!each.may_decline) none_earlier.push_back(!solver.holds(i));
  }
  if (!of.is_extension) warn_of_hole(of, solver, found);
}

}  // namespace ec::bundler
