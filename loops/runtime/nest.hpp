// A site as a bundle: the tables that `ecbundle generate` would have written for it.
#pragma once

#include <deque>
#include <ec/detail/records.hpp>
#include <optional>

#include "loops/runtime/nest_call.hpp"

namespace ec::detail::loops {

/// The kinds of variant that have a threshold.
enum class offload_kind : std::uint8_t { vector, threads, opencl };
inline constexpr std::uint64_t never = ~std::uint64_t{0};

/// Like the rest of the runtime's state, it is never freed.
class nest {
 public:
  explicit nest(site& given);

  /// The least frequency at which the kind of offload is taken.
  [[nodiscard]] std::uint64_t threshold(offload_kind which) const {
    return thresholds_[static_cast<std::size_t>(which)].load(std::memory_order_relaxed);
  }
  /// By EC_PREFER or a setting, and not by an estimate.
  [[nodiscard]] bool is_forced(offload_kind which) const {
    return is_forced_[static_cast<std::size_t>(which)].load(std::memory_order_relaxed);
  }

  /// An estimate, for one core.
  [[nodiscard]] double seconds_for(std::uint64_t frequency) const;

  /// The same, but from what such entries have taken, once they have been timed.
  [[nodiscard]] double work_for(std::uint64_t frequency) const;

  /// Whether that divisible loop lies within another.
  [[nodiscard]] bool is_strip(std::size_t level) const {
    return level > 0 || !about.divides_outermost;
  }

  /// The widest that this CPU may run, or null.
  [[nodiscard]] clone* best_clone() const;

  /// The clone that the runtime would choose, if nothing else could win and nobody watches; or
  /// null.
  [[nodiscard]] clone* shortcut(std::uint64_t frequency) const {
    const bool is_sure = frequency < shortcut_below_.load(std::memory_order_acquire) &&
                         frequency >= threshold(offload_kind::vector);
    return is_sure ? shortcut_.load(std::memory_order_relaxed) : nullptr;
  }

  /// Brings the thresholds and the gate up to date.
  void settle();
  /// Needs the runtime's lock. If it `is_watched`, the runtime wants to see every entry: to trace
  /// it, say.
  void unsettle(bool is_watched);

  /// For an entry that is not independent. Returns whether a nest in it might take threads.
  bool hand_to_inner(std::uint64_t frequency_of_each);

  site& at;
  const description about;
  const source_record source{{about.file.c_str(), about.line}};
  bundle_record record = blank_record(source.where);
  /// Those in the program's own loop.
  std::vector<nest*> inner;
  /// Whether a device has been told to build the kernel.
  std::atomic<bool> is_prepared{false};

 private:
  /// What a variant is to the thresholds. The original has no kind of offload.
  struct way {
    std::optional<offload_kind> kind{};
    clone* body = nullptr;
    /// It has the threshold for vectors too.
    bool is_reordered = false;
  };

  static bundle_record blank_record(const location& where);
  /// Needs the runtime's lock.
  void set_thresholds();
  void add_variant(const char* name, int rank, way taken, std::vector<clause_record> clauses,
                   const void* function);

  std::vector<variant_record> variants_;
  std::vector<way> ways_;
  std::deque<std::vector<clause_record>> clauses_;
  std::deque<std::string> texts_;

  std::array<std::atomic<std::uint64_t>, 3> thresholds_{};
  std::array<std::atomic<bool>, 3> is_forced_{};
  std::atomic<bool> is_settled_{false};
  std::atomic<bool> is_idle_{about.depth != 0 && at.in_wide_lanes == nullptr};
  std::atomic<clone*> shortcut_{nullptr};
  std::atomic<std::uint64_t> shortcut_below_{0};
  bool is_watched_ = true;
  std::size_t first_on_host_ = 0;
};

}  // namespace ec::detail::loops
