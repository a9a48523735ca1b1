// What a plan file holds. docs/plans.md describes the format.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ec/detail/planning.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "planning/runtime/time_curve.hpp"

namespace ec::detail::planning {

inline constexpr std::string_view plan_format_name = "ecbundle-plan";
/// A file that has nothing of version 2's is written as version 1, which earlier releases read too.
inline constexpr unsigned plan_format_version = 2;

/// Past these a file is refused.
inline constexpr std::size_t max_plan_bytes = std::size_t{32} << 20;
inline constexpr std::size_t max_plan_depth = 16;
/// The most values of EC_PLAN_KEY that one bundle has profiles for.
inline constexpr std::size_t max_plan_keys = 32;

/// What a variant was given to run on. All empty if it leases neither cores nor a device.
struct resource_set {
  std::size_t cores = 0;
  std::string device{};
  std::string model{};

  friend bool operator==(const resource_set&, const resource_set&) = default;
};

struct sample {
  /// What the adapter was asked for, and the metric of what it made.
  std::uint64_t size;
  double metric;
  double seconds;
};

struct profile {
  double key = 0;
  resource_set resources{};
  /// Empty while there are too few samples.
  time_curve points{};
  /// The variant's clauses were false for the metrics above the last point.
  bool bounded = false;
  /// Kept so that planning can go on from them.
  std::vector<sample> samples{};
  /// Empty for the bundle's usual inputs. Otherwise the adapter that made them, because some
  /// variant needs it. Only profiles with the same inputs are compared.
  std::string inputs{};
  /// Why it goes no further.
  std::string stopped{};
  /// How many real calls its points were learned from, if any.
  std::uint64_t learned_from = 0;

  [[nodiscard]] bool same_subject(const profile& other) const {
    return key == other.key && resources == other.resources && inputs == other.inputs;
  }
};

struct variant_entry {
  /// Qualified.
  std::string name;
  fingerprint code = 0;
  /// Of the conditions under which it was last verified, and measured to the end; or zero.
  fingerprint verified = 0;
  fingerprint settled = 0;
  /// Why it must not run; why it could not be verified. Empty if that is not so.
  std::string rejected{};
  std::string unchecked{};
  /// The ids of the bundles that it calls.
  std::vector<std::string> calls{};
  std::vector<profile> profiles{};
  /// As in `source_record`; and of the binaries in which its times were taken. Zero if unknown.
  fingerprint reach = 0;
  fingerprint binary = 0;
  /// It is a combination of EC_TUNE that lost the race early, and is tried last.
  bool outrun = false;

  /// As far as its sources can tell, this is the same variant.
  [[nodiscard]] bool is_about(const source_record& variant) const {
    return code == variant.code && (reach == 0 || reach == variant.reach);
  }
};

struct bundle_entry {
  std::string id;
  /// As in `planning_record`.
  fingerprint axes = 0;
  fingerprint inputs = 0;
  std::vector<variant_entry> variants{};
  /// The unit that its profiles have in place of seconds, or empty.
  std::string meter{};
};

struct machine_id {
  std::string architecture;
  std::string cpu;
  std::string features;
  /// All that it has, whatever this process may use.
  std::size_t cores = 0;

  friend bool operator==(const machine_id&, const machine_id&) = default;
};

struct machine_entry {
  machine_id machine;
  std::vector<bundle_entry> bundles{};
};

using plan_contents = std::vector<machine_entry>;

/// A file cannot be used. `what()` says why, but does not name it.
class EC_API bad_plan : public std::runtime_error {
 public:
  enum class cause : std::uint8_t { unreadable, empty, damaged, newer };

  bad_plan(cause why, const std::string& message) : std::runtime_error(message), kind(why) {}

  cause kind;
};

/// The element of `list` whose `member` is `value`, or null.
template <class List, class Value, class Member>
auto* find_entry(List& list, const Value& value, Member member) {
  const auto found = std::ranges::find(list, value, member);
  return found != list.end() ? &*found : nullptr;
}

}  // namespace ec::detail::planning
