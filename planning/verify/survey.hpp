// Choosing the cases on which a bundle is verified: how far up it is worth going, where each
// variant's clauses change, and which keys there are. The reference must pass each case against
// itself, so a later failure is the variant's own.
#pragma once

#include <ec/verify.hpp>
#include <set>

#include "planning/runtime/cost_model.hpp"
#include "planning/sandbox/effort.hpp"
#include "planning/sandbox/sandbox.hpp"
#include "planning/sandbox/subject.hpp"

namespace ec::detail::planning {

struct test_case {
  std::uint64_t size;
  std::uint64_t seed;
  double key;
  /// By variant: whether its clauses hold, resources aside.
  std::vector<bool> admits;
  /// Whether the reference can judge it.
  bool has_answer;
  /// The reference has passed under this, and so must the variants.
  treatment how;
  /// It is tried however slow calls have become: a power of two, the limit, or at a boundary.
  bool essential;
  /// Of the adapter and the reference together.
  double seconds;
};

struct survey {
  /// By ascending size.
  std::vector<test_case> cases;
  /// By variant: the sizes on both sides of each change in its clauses.
  std::vector<std::set<std::uint64_t>> boundaries;
  /// The ids of the bundles that the reference calls.
  std::vector<std::string> reference_calls;
  /// Why there were sizes with no answer; and what is wrong with the adapter or the reference.
  std::string gap;
  std::string problem;
  /// What it has left out, and why.
  std::set<std::string> notes;
};

survey take_survey(sandbox& runner, const subject& of, const adapter_record& adapter,
                   const verify_options& options, effort limits);

/// Adds the ids of the bundles that were called, unless they are there.
void note_calls(const observation& seen, std::vector<std::string>& bundles);

/// Runs it again if its time comes as a surprise, and adds that time to `history`.
observation run_and_note(sandbox& runner, const experiment& asked, cost_model& history);

/// Whether cases that are not essential should be left out from here on.
bool is_hurried(std::uint64_t size, const cost_model& calls, double elapsed, effort limits);

}  // namespace ec::detail::planning
