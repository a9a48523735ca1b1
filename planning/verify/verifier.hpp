// Verifying the variants of several bundles, which may call one another.
#pragma once

#include <deque>

#include "planning/verify/survey.hpp"

namespace ec::detail::planning {

class verifier {
 public:
  /// With `enforce`, a variant that fails is rejected in this process, and in its subject's entry.
  verifier(sandbox& runner, std::deque<subject>& subjects, const verify_options& options,
           effort limits, bool enforce);

  /// Checks one variant. If it fails in a nested call, the verdict waits for `settle`.
  void check(subject& of, std::size_t variant);

  /// Tries again those that may have failed only through a variant that they called.
  void settle();

  /// Rejects it in every bundle that has it, since interfaces share variants.
  void reject(subject& of, const variant_check& failed);

  /// Taken on first need.
  [[nodiscard]] const effort& limits() const { return limits_; }
  const survey& survey_of(const subject& of, const adapter_record& adapter);

  /// Of the variants that have been checked.
  [[nodiscard]] verification result_of(const subject& of) const;

  /// Hears of each verdict once it is final.
  std::function<void(subject&, std::size_t, const variant_check&)> on_verdict;

 private:
  struct examination {
    subject* of;
    std::size_t variant;
    variant_check found;
    /// The ids of the variants that ran in nested calls, in the case that failed.
    std::set<std::string> callees{};
    /// How many variants had been rejected by then.
    std::size_t rejections = 0;
    /// A case has given a reason why it could not be run or judged.
    bool was_tried = false;
  };

  examination examine(subject& of, std::size_t variant);
  void run_cases(const survey& cases, const adapter_record& adapter, examination& into);
  /// Says why no case was run, and whether that fails the run.
  void explain_absence(const survey& cases, const adapter_record& adapter, examination& into);
  /// Whether larger inputs meet the variant's clauses. If it finds some, it has `probe` ask for
  /// them.
  bool reach_past(experiment& probe);
  void conclude(const examination& done);

  sandbox& runner_;
  std::deque<subject>& subjects_;
  verify_options options_;
  effort limits_;
  bool enforce_;
  std::map<std::pair<const subject*, const adapter_record*>, survey> surveys_;
  std::map<std::pair<const subject*, std::size_t>, variant_check> verdicts_;
  std::vector<examination> suspects_;
  /// Ids, in order.
  std::vector<std::string> rejected_;
};

/// For verifying with time to spare.
effort usual_effort(const verify_options& options);

/// `option` is how to ask for them.
std::string untried_values_note(std::string_view option);

/// What `seen` means for the variant in `into`.
void note_failure(const experiment& asked, const observation& seen, variant_check& into);

}  // namespace ec::detail::planning
