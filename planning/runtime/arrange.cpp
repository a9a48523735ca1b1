#include "planning/runtime/arrange.hpp"

#include <map>
#include <set>

#include "dispatch/registry.hpp"

namespace ec::detail::planning {
namespace {

// A profile takes a place from another only when it is faster by a margin, so that curves that run
// close together do not chop the table up. Behind a variant that always runs, little is at stake.
constexpr double leading_margin = 1.015;
constexpr double trailing_margin = 1.25;

// Sweeps go up by half octaves, and need not all end at one metric. So a curve keeps its place
// this far past its last point, though it gains none.
constexpr double ragged_end = 1.5;

/// One profile, in the running for the metrics of one bucket.
struct runner {
  const candidate* usual;
  const profile* timed;
  bool has_own_metric;

  bool in_range = false;
  double seconds = 0;
  /// How many times its last point's the metric is.
  double beyond = 0;

  void move_to(double low, double middle, double high, double least_measured) {
    const double first = timed->points.front().metric;
    const double last = timed->points.back().metric;
    in_range = has_own_metric ||
               ((first < high || first == least_measured) && (low <= last || !timed->bounded));
    if (!in_range) return;
    seconds = seconds_at(timed->points, std::max(middle, least_measured));
    beyond = has_own_metric ? 0 : (low + 1) / (last + 1);
  }

  [[nodiscard]] bool is_measured() const { return beyond <= 1; }

  [[nodiscard]] bool always_runs() const {
    const variant_record& variant = *usual->variant->record;
    return usual->is_open() && !variant.may_decline &&
           std::ranges::all_of(variant.clauses, [](const clause_record& clause) {
             return clause.kind == clause_class::configuration;
           });
  }
};

/// Brings the order of the previous bucket up to date, and returns whether that changed it.
bool reorder(std::span<runner> field, bool from_scratch) {
  bool changed = false;
  double margin = leading_margin;
  for (auto place = field.begin(); place != field.end(); ++place) {
    const auto best = std::ranges::min_element(place, field.end(), {}, [](const runner& each) {
      return std::pair(!each.is_measured(), each.seconds);
    });
    const double needed = from_scratch ? 1 : best->usual->is_open() ? margin : trailing_margin;
    if (best != place && best->is_measured() &&
        (place->beyond > ragged_end || best->seconds * needed < place->seconds)) {
      std::rotate(place, best, best + 1);
      changed = true;
    }
    if (place->always_runs()) margin = trailing_margin;
  }
  return changed;
}

/// What `field[at]` asks for: no fewer cores than it was timed on, unless none of the variant's
/// profiles has fewer, and no more if more were slower.
lease_bounds bounds_of(std::span<const runner> field, std::size_t at) {
  const resource_set& own = field[at].timed->resources;
  lease_bounds bounds{.device = own.device, .model = own.model};
  std::size_t next_larger = all;
  for (std::size_t i = 0; i < field.size(); ++i) {
    if (field[i].usual != field[at].usual) continue;
    const std::size_t cores = field[i].timed->resources.cores;
    if (cores < own.cores) bounds.min_cores = own.cores;
    if (cores > own.cores && cores < next_larger) {
      next_larger = cores;
      bounds.max_cores = i > at ? own.cores : all;
    }
  }
  return bounds;
}

/// The timed variants, fastest first, with no step that an earlier one makes unreachable.
std::vector<candidate> timed_steps(std::span<const runner> field) {
  std::vector<candidate> steps;
  std::vector<candidate> on_any_device;
  for (std::size_t i = 0; i < field.size(); ++i) {
    const candidate& usual = *field[i].usual;
    const lease_bounds bounds = bounds_of(field, i);
    const auto covers = [&](const candidate& earlier) {
      const lease_bounds theirs = earlier.bounds.value_or(lease_bounds{});
      return earlier.variant == usual.variant && theirs.min_cores <= bounds.min_cores &&
             theirs.device == bounds.device;
    };
    if (std::ranges::any_of(steps, covers)) continue;
    // "Eight or more cores, or else four or more" is one step.
    if (bounds.device.empty() && bounds.max_cores == all && !steps.empty() &&
        steps.back().variant == usual.variant && steps.back().bounds->max_cores == all) {
      steps.pop_back();
    }
    steps.push_back(usual);
    if (bounds != lease_bounds{}) steps.back().bounds = bounds;
    if (!bounds.device.empty() && std::ranges::count(on_any_device, usual) == 0) {
      on_any_device.push_back(usual);
    }
  }
  steps.insert(steps.end(), on_any_device.begin(), on_any_device.end());
  return steps;
}

/// The profiles on one set of inputs: those in range, in order, and then the rest.
struct race {
  std::vector<runner> field;
  double least = INFINITY;
  std::size_t in_range = 0;

  [[nodiscard]] std::span<const runner> running() const { return std::span(field).first(in_range); }

  /// Returns whether the order has changed. Past the last measurement it never does.
  bool move_to(double low, double middle, double high, bool is_first) {
    bool field_changed = is_first;
    for (runner& each : field) {
      const bool was_in_range = each.in_range;
      each.move_to(low, middle, high, least);
      field_changed = field_changed || each.in_range != was_in_range;
    }
    if (field_changed) std::ranges::stable_partition(field, &runner::in_range);
    in_range = static_cast<std::size_t>(std::ranges::count(field, true, &runner::in_range));
    return reorder(std::span(field).first(in_range), field_changed) || field_changed;
  }
};

/// A variant that the usual inputs do not suit goes ahead of those that it beats on its own.
void add_guests(const race& other, std::vector<candidate>& order) {
  const std::vector<candidate> steps = timed_steps(other.running());
  const std::vector<candidate> known = order;
  const auto is_known = [&](const candidate& each) {
    return std::ranges::count(known, each.variant, &candidate::variant) != 0;
  };
  for (auto guest = steps.begin(); guest != steps.end(); ++guest) {
    if (is_known(*guest)) continue;
    const auto is_beaten = [&](const candidate& each) {
      return is_known(each) &&
             std::ranges::count(guest + 1, steps.end(), each.variant, &candidate::variant) != 0;
    };
    order.insert(std::ranges::find_if(order, is_beaten), *guest);
  }
}

/// Adds the variants that have no time here, each at its static place, and honours EC_PREFER.
/// `races` has the usual inputs first, under no name.
std::vector<candidate> whole_order(const std::vector<candidate>& usual,
                                   const std::vector<variant_entry>& entries,
                                   const std::map<std::string, race>& races) {
  std::vector<candidate> order;
  for (const auto& [inputs, each] : races) add_guests(each, order);
  for (std::size_t place = 0; place < usual.size(); ++place) {
    candidate untimed = usual[place];
    if (std::ranges::count(order, untimed.variant, &candidate::variant) != 0) continue;
    if (entries[untimed.variant->index].outrun) continue;
    untimed.out_of_range = std::ranges::any_of(races, [&](const auto& each) {
      return std::ranges::count(each.second.field, &usual[place], &runner::usual) != 0;
    });
    std::set<const variant_state*> ahead;
    order.insert(std::ranges::find_if(order,
                                      [&](const candidate& each) {
                                        ahead.insert(each.variant);
                                        return ahead.size() > place;
                                      }),
                 untimed);
  }
  for (const candidate& each : usual) {
    if (std::ranges::count(order, each.variant, &candidate::variant) == 0)
      order.emplace_back(each).out_of_range = true;
  }
  std::ranges::stable_sort(order, {},
                           [](const candidate& each) { return each.variant->preference; });
  return order;
}

}  // namespace

std::vector<planned_range> arrange_ranges(const std::vector<candidate>& usual,
                                          const std::vector<variant_entry>& entries, double key) {
  std::map<std::string, race> races;
  double greatest = 0;
  bool whole_numbers = true;
  for (const candidate& each : usual) {
    const bool own_metric = each.variant->planning->metric.value != nullptr;
    for (const profile& timed : entries[each.variant->index].profiles) {
      if (timed.key != key) continue;
      race& same_inputs = races[timed.inputs];
      same_inputs.field.push_back({&each, &timed, own_metric});
      same_inputs.least = std::min(same_inputs.least, timed.points.front().metric);
      greatest = std::max(greatest, timed.points.back().metric);
      for (const timed_point& point : timed.points) {
        whole_numbers = whole_numbers && point.metric == std::floor(point.metric);
      }
    }
  }

  std::vector<planned_range> ranges;
  const auto next_bucket = [&](unsigned bucket) {
    if (whole_numbers)
      return std::max(bucket + 1, metric_bucket(std::floor(bucket_start(bucket)) + 1));
    return std::max(bucket + 1, metric_bucket(0x1p-20));
  };
  // One more, in which a profile that is bounded there drops out.
  constexpr double largest_metric = 0x1p48;
  const unsigned last_bucket = next_bucket(metric_bucket(std::min(greatest, largest_metric)));
  for (unsigned bucket = 0; bucket <= last_bucket; bucket = next_bucket(bucket)) {
    const double low = bucket_start(bucket);
    const double high = bucket_start(next_bucket(bucket));
    const double middle = (low + high - (whole_numbers ? 1 : 0)) / 2;
    bool changed = false;
    for (auto& [inputs, each] : races)
      changed = each.move_to(low, middle, high, ranges.empty()) || changed;
    if (!changed) continue;
    auto order = whole_order(usual, entries, races);
    if (ranges.empty() || ranges.back().order != order)
      ranges.push_back({bucket, std::move(order)});
  }
  return ranges;
}

}  // namespace ec::detail::planning
