// The orders in which a bundle's variants are tried, under one state of the settings and one plan.
#pragma once

#include <ec/detail/lease.hpp>
#include <ec/detail/records.hpp>
#include <ec/detail/routes.hpp>
#include <ec/detail/selection.hpp>
#include <ec/detail/shortcuts.hpp>
#include <optional>
#include <string>
#include <vector>

namespace ec::detail {

class bundle_plan;
class learner;
class lesson;
class strategy_frame;
struct variant_state;

struct candidate {
  const variant_state* variant;
  /// The first configuration clause that is false, or null.
  const clause_record* unmet = nullptr;
  /// Why the plan rules it out, or null.
  const std::string* rejection = nullptr;
  /// A plan may list a variant several times, with different resources. The last has no minimum.
  std::optional<lease_bounds> bounds{};
  /// The plan has times for it, but found that it does not apply to metrics like these.
  bool out_of_range = false;

  [[nodiscard]] EC_API bool is_open() const;

  friend bool operator==(const candidate&, const candidate&) = default;
};

/// As much of `order` as the wrapper can follow by itself, as a `route`.
std::vector<std::uint64_t> route_for(const std::vector<candidate>& order);

bool inputs_hold(const variant_record& variant, arguments args);

struct planned_range {
  /// It extends to the next one. The first also takes negative metrics.
  unsigned first_bucket;
  std::vector<candidate> order;
};

struct planned_table {
  double key;
  std::vector<planned_range> ranges;
};

class ranking : immovable {
 public:
  /// `plan` may be null.
  ranking(std::vector<candidate> static_order, const bundle_plan* followed,
          std::vector<const strategy_record*> consulted, bool learns);
  ~ranking() = default;

  /// Hands the wrapper as much of this as it can follow by itself.
  void publish(const bundle_record& to) const;

  [[nodiscard]] const shortcuts& quick() const { return quick_; }

  /// As `bundle_plan::problem`.
  [[nodiscard]] std::string plan_problem() const;

  /// The static order, after EC_PREFER.
  const std::vector<candidate> usual;
  const bundle_plan* const plan;
  /// One for each key that was measured.
  const std::vector<planned_table> tables;
  /// In the order in which to ask them: the latest extension's first.
  const std::vector<const strategy_record*> strategies;
  const bool has_own_metrics;
  /// Null unless the bundle learns.
  learner* const learning;

 private:
  void add_shortcuts();
  void add_routes();
  std::uint8_t add_route(const std::vector<candidate>& order);

  std::vector<clause_test> input_tests_;
  std::vector<shortcut> shortcuts_;
  shortcuts quick_{};
  std::vector<std::vector<std::uint64_t>> route_storage_;
  std::vector<route> routes_;
  std::vector<route_table> route_tables_;
  std::array<std::uint32_t, small_keys + 1> key_offsets_{};
  route_set published_{};
};

/// The variant that a strategy names, if any, and which strategy that is.
struct steering {
  const variant_state* variant = nullptr;
  const char* strategy = nullptr;
};

/// The order for one call. It allocates only for a strategy, a trial, or variants with their own
/// metrics.
class call_order : immovable {
 public:
  /// No strategy is asked without `steerable`, or if one has answered.
  call_order(const ranking& ranked, arguments args, bool steerable = true,
             const answer& given = {});
  ~call_order() = default;

  [[nodiscard]] auto begin() const { return order_->begin(); }
  [[nodiscard]] auto end() const { return order_->end(); }

  /// For a call that is about to run, of a bundle that learns: may put another variant first. Null
  /// if the call is not to be timed.
  lesson* begin_lesson();
  [[nodiscard]] bool may_have_lesson() const;

  [[nodiscard]] std::pair<double, double> key_and_metric() const {
    return measure(), std::pair(key_, metric_);
  }

  struct time {
    double seconds;
    /// How many calls of this process it rests on. With none, it is the plan's.
    std::uint64_t calls;
  };

  /// On `got.min_cores` and `got.device`; if that is null, on the best resources.
  [[nodiscard]] std::optional<time> time_of(const variant_state& variant,
                                            const lease_bounds* got) const;
  [[nodiscard]] std::optional<time> time_of(const variant_state& variant, const lease& held) const;

  steering steered{};
  /// The `ec::strategy_scope` that was asked, if one was.
  strategy_frame* scope = nullptr;

 private:
  void measure() const;
  void follow_plan();
  void sort_by_estimates();
  void put_steered_first();
  [[nodiscard]] std::optional<double> planned_seconds(const variant_state& variant,
                                                      const lease_bounds* got) const;

  const ranking& ranked_;
  arguments args_;
  mutable bool is_measured_ = false;
  mutable double key_ = 0;
  mutable double metric_ = 0;
  /// Before anything that was learned.
  const std::vector<candidate>* planned_;
  const std::vector<candidate>* order_;
  std::vector<candidate> sorted_;
};

}  // namespace ec::detail
