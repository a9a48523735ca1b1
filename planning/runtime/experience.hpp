// What this process has seen of a bundle's real calls. Learning bundles, the scheduler, generators
// and loops add to it, and each sees what the others have added.
#pragma once

#include <deque>
#include <optional>

#include "dispatch/registry.hpp"
#include "planning/runtime/cost_model.hpp"
#include "planning/runtime/model.hpp"

namespace ec::detail::planning {

/// Of one variant, for one key and on one set of resources.
struct track_record {
  /// In how many samples of one size it can forget a change.
  static constexpr std::size_t memory = 8;

  enum class news : std::uint8_t { none, surprise, change };

  /// One surprise may be an interruption. A second like it is a change, and what was known of such
  /// metrics is forgotten.
  EC_API news add(double metric, double seconds, std::uint64_t of_calls = 1);

  /// As `times.at`, and quick if it is asked the same again.
  [[nodiscard]] EC_API const prediction& at(double metric) const;

  const variant_state* variant;
  double key;
  resource_set resources;
  cost_model times;
  /// How many have been timed. Any other samples are from a plan.
  std::uint64_t calls = 0;
  /// How many of those have been saved.
  std::uint64_t saved = 0;
  /// Of the last sample: the logarithm of how far off it was, if it was a surprise.
  double surprise = 0;
  mutable std::optional<std::pair<double, prediction>> asked{};
};

/// Never freed. Its size is bounded, by `max_plan_keys` and `track_record::memory`.
class EC_API experience : immovable {
 public:
  static experience& of(const bundle_state& bundle);

  /// Has the lock, unless that would have taken waiting and it is not `patient`; or unless a fork
  /// has left it with a thread that is gone. No call ever waits for it.
  class EC_API access : immovable {
   public:
    access(experience& to, bool patient);
    ~access();

    explicit operator bool() const { return held_ != nullptr; }
    experience* operator->() const { return held_; }

   private:
    experience* held_ = nullptr;
  };

  /// Null if there is no room for its key.
  track_record* record_for(const variant_state& variant, double key, const resource_set& resources);

  std::deque<track_record> records;

 private:
  std::vector<double> keys_;
  /// Zero, or one more than the holder's `forks_so_far`.
  std::atomic<unsigned> lock_{0};
};

/// Adds the time of a call, unless another thread is adding one and this is not `patient`.
EC_API void note_call(const variant_state& variant, double key, const resource_set& resources,
                      double metric, double seconds, bool patient = false) noexcept;

}  // namespace ec::detail::planning
