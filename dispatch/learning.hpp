// All that dispatch knows of learning. planning/runtime/ implements it.
#pragma once

#include "dispatch/ranking.hpp"

namespace ec::detail {

struct bundle_state;

struct observed_time {
  double seconds;
  std::uint64_t calls;
  /// Some of those were of about this size.
  bool is_near;
};

/// From the calls that this process has timed. `got` is as for `call_order::time_of`.
EC_API std::optional<observed_time> time_observed(const variant_state& variant, double key,
                                                  double metric, const lease_bounds* got);

/// One call that is to be timed. Exactly one of its functions is called.
class lesson {
 public:
  /// It ends with the lease.
  virtual void start(const candidate& chosen, lease& held) noexcept = 0;
  virtual void cancel() noexcept = 0;

  /// To be tried first, or null.
  const candidate* trial = nullptr;

 protected:
  ~lesson() = default;
};

/// Of one ranking, and like that never freed.
class learner {
 public:
  /// Null until it has one of its own for such calls. It takes no lock.
  [[nodiscard]] virtual const std::vector<candidate>* order_at(double key, double metric) const = 0;
  /// Whether `begin` would surely give nothing.
  [[nodiscard]] virtual bool is_resting_at(double key, double metric) const = 0;
  /// Null if this call is not to be timed. `planned` is the order that it would otherwise have.
  virtual lesson* begin(double key, double metric, arguments args,
                        const std::vector<candidate>& planned) = 0;
  /// As `ranking::publish`.
  virtual void publish(const bundle_record& to) const = 0;

 protected:
  ~learner() = default;
};

/// By its annotation, the environment and its plan.
bool is_to_learn(const bundle_state& bundle);
learner* make_learner(const ranking& of);

/// For a process that verifies or times variants, whose nested calls must not vary.
EC_API void stop_learning();

}  // namespace ec::detail
