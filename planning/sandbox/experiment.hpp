// The few things that are ever done with a user's code. Both structs are plain data, so that they
// can lie in memory shared with a child process, and say how far it got if it dies.
#pragma once

#include <array>
#include <cstring>
#include <ec/detail/planning.hpp>
#include <optional>
#include <string>

#include "dispatch/registry.hpp"
#include "planning/sandbox/values.hpp"

namespace ec::detail::planning {

template <std::size_t Size>
class short_text {
 public:
  short_text& operator=(std::string_view text) {
    characters_[text.copy(characters_.data(), Size - 1)] = '\0';
    return *this;
  }
  [[nodiscard]] std::string str() const {
    return {characters_.data(), strnlen(characters_.data(), Size)};
  }

 private:
  std::array<char, Size> characters_{};
};

enum class task : std::uint8_t {
  /// Lists the resources, in `text`: a line each, with a tab between its name and what it is.
  inventory,
  /// Makes inputs, and tests every variant's input clauses.
  look,
  /// Also leases the variant's resources.
  lease,
  /// Also runs the reference and the variant, and compares them.
  check,
  /// Times the variant.
  time,
};

/// In how many layouts a case's arrays are tried.
enum class thoroughness : std::uint8_t { as_made, one_end, few, every_shift };

/// What is done to the adapter's inputs, for a check.
struct treatment {
  thoroughness layouts = thoroughness::as_made;
  /// Of the reference, those that it may try; of another variant, those that it gets.
  region_set poison{};
  special values = special::none;
  /// Which two parameters get one array, if any do.
  const in_place_record* shared = nullptr;
};

struct experiment {
  task what;
  bundle_state* bundle = nullptr;
  std::size_t variant = 0;
  const adapter_record* adapter = nullptr;
  std::uint64_t size = 0;
  std::uint64_t seed = 0;

  /// What to lease, if the variant leases it; zero and empty for the usual.
  std::size_t cores = 0;
  short_text<128> device{};
  short_text<256> model{};

  treatment how{};
  /// For `time`: only inputs with this key count. They have been seen at `key_size`.
  std::optional<double> key{};
  std::uint64_t key_size = 0;
  /// For `time`: what earlier samples suggest. A first call that takes far longer is not trusted.
  double expected = 0;
  /// For `time`: waits up to `patience` seconds for `crowding` to be no more than `calm`.
  double calm = 0;
  double patience = 0;
  /// For `time`: little hangs on it, so it is warmed up only briefly.
  bool is_hasty = false;
};

enum class result : std::uint8_t {
  done,
  no_inputs,     ///< The adapter threw.
  inapplicable,  ///< An input clause is false.
  unavailable,   ///< It lacks resources or memory, or declined.
  unjudged,      ///< The reference cannot run, or an output cannot be compared.
  wrong,
  crashed,
  hung,
};

/// Whose code is running.
enum class stage : std::uint8_t { adapter, clauses, reference, variant, comparison };

struct observation {
  result outcome = result::done;
  stage at = stage::adapter;
  /// Counts the changes of stage, for the watchdog.
  unsigned steps = 0;
  short_text<4096> text{};

  /// The variant's own metric, if it has one.
  double metric = 0;
  double key = 0;
  /// For each variant, one more than the position of its first false input clause; or zero if
  /// they all hold in some layout.
  std::array<std::uint8_t, max_variants> first_false{};
  /// Those that were poisoned; and once the reference has passed, only those that it writes to.
  region_set poisoned{};
  /// Of all the arrays.
  std::size_t bytes = 0;
  /// Words for how the inputs were treated, and whether their arrays had been moved.
  short_text<512> setting{};
  bool is_moved = false;
  overrun outside{};

  std::size_t cores = 0;
  short_text<128> device{};
  short_text<256> model{};

  /// Of one call of the variant, and of the adapter.
  double seconds = 0;
  double adapter_seconds = 0;
  /// For `time`: what a plan minimises. It is `seconds`, unless there is a meter.
  double cost = 0;
  /// The greater of the readings before and after the timing, and the seconds spent waiting for
  /// calm.
  double crowding = 0;
  double waited = 0;

  /// The first variants that ran in nested calls, and whether the variant itself made one.
  std::array<const variant_state*, 64> callees{};
  bool calls_bundles = false;

  [[nodiscard]] bool failed() const { return outcome >= result::wrong; }
};

/// What went wrong, and with what treatment of the inputs.
std::string failure_text(const experiment& asked, const observation& seen);

/// `seen` starts out fresh. With `alone`, nothing else in the process calls bundles, and nested
/// calls are noted.
void perform(const experiment& asked, observation& seen, bool alone);

}  // namespace ec::detail::planning
