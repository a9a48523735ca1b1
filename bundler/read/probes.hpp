// The code through which clang is asked about annotations, and reading its answers.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "bundler/model.hpp"
#include "bundler/read/complaints.hpp"
#include "bundler/read/instances.hpp"
#include "bundler/read/probed.hpp"

namespace ec::bundler {

/// The answers about one bundle or variant.
struct probe_result {
  /// Those of its annotations that hold expressions, and compiled.
  std::vector<probed_annotation> annotations;
  /// For each parameter.
  std::vector<copying> copies;
};

class probe_file {
 public:
  explicit probe_file(bool is_c);

  /// What must come before any probe, of any round.
  [[nodiscard]] std::string prelude() const;

  /// Asks about `marked`, seen as `declared` with `bindings` in scope. Returns a ticket.
  std::size_t ask(const marked_function& marked, const function& declared,
                  const std::vector<std::string>& bindings, diagnostics& found);

  /// For an item of EC_INSTANCES that has given no instance: asks what clang has against it.
  void ask_why_not(const instance_name& named, const function& generic);

  /// Asks whether a description can be lowered.
  void ask_lowering(const variant& description);

  [[nodiscard]] const std::string& code() const { return code_; }

  /// Turns clang's complaint about the code into an error in the user's source.
  void blame(const probe_complaint& said, diagnostics& found);

  /// By ticket. `round` is the one that returned `code()`.
  std::vector<probe_result> answers(unit& parsed, std::size_t round, diagnostics& found);

 private:
  struct question {
    unsigned begin;
    function declared;
    std::vector<probed_annotation> annotations;
    bool is_lowering = false;
    bool is_generator = false;
    bool failed = false;
    std::optional<instance_name> missing{};
  };

  bool is_c_;
  std::string code_;
  std::vector<question> questions_;
  /// The members, as `seen_from_outside` gives them.
  std::deque<marked_function> members_;
};

/// The variables and functions that a round's code declares, by name.
std::map<std::string, cursor> declared_in_round(unit& parsed, std::size_t round);

}  // namespace ec::bundler
