// What can be done with a loop and those inside it.
#pragma once

#include "loops/access_pattern.hpp"
#include "loops/pass/carried.hpp"
#include "loops/pass/lane_choice.hpp"

namespace ec::detail::loops {

struct divisible_loop {
  const Loop* loop;
  carried_values carried;
};

struct nest_analysis {
  const Loop* root;
  access_pattern touched{};
  /// The instruction of each access, and the variable of each loop that has one.
  SmallVector<const Instruction*> made_by{};
  DenseMap<const Loop*, std::uint32_t> variables{};
  /// The numbers of the access pattern.
  SmallVector<const SCEV*> slots{};
  /// In the order of `touched.divisible`. Their iterations look independent, which only the real
  /// numbers can prove. It is never empty.
  SmallVector<divisible_loop> divisible{};
  /// Why the root is not among them, or empty.
  std::string against_root{};
  /// The values that are used after the nest.
  SmallVector<Instruction*> outputs{};

  const SCEV* frequency = nullptr;
  std::uint32_t cost = 1;
  /// The innermost loop that has that cost, and its usual trip count, if that has a bound.
  Loop* row = nullptr;
  const SCEV* row_length = nullptr;

  std::optional<lane_choice> lanes{};

  /// The group of each pointer that an instruction reads or writes through.
  DenseMap<const Use*, std::uint32_t> groups{};
  /// For each group, those that are known to lie elsewhere.
  SmallVector<SmallVector<std::uint32_t>> apart{};
  /// The loads that are in a pair.
  SmallPtrSet<const Instruction*, 8> may_be_written{};
  /// The access pattern says just what is touched, provided that each of these conditions has that
  /// value.
  bool is_exact = true;
  SmallVector<std::pair<Value*, bool>> conditions{};

  /// If not, the variable stands for a value of which only the bounds are known.
  [[nodiscard]] bool is_counter(std::uint32_t variable) const {
    return is_contained(make_second_range(variables), variable);
  }
};

/// The loops must be rotated, and in simplified and LCSSA form.
std::variant<nest_analysis, obstacle> analyse(const Loop& root, analyses& known);

class form_builder;
/// Adds the accesses to `touched`, and fills in what else depends on them.
std::optional<obstacle> find_accesses(nest_analysis& nest, form_builder& forms, analyses& known);

/// A pair of `touched` that would meet across the variable, for the sort of numbers that programs
/// have; or null.
const access_pair* likely_conflict(const nest_analysis& nest, const access_pattern& touched,
                                   std::uint32_t variable);

}  // namespace ec::detail::loops
