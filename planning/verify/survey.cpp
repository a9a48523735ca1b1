#include "planning/verify/survey.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/hash.hpp"
#include "planning/sandbox/default_adapter.hpp"

namespace ec::detail::planning {
namespace {

/// Every size up to here is tried, which covers the remainders of all vector widths.
constexpr std::uint64_t dense_sizes = 66;
/// Only below this are arrays tried at every offset.
constexpr std::uint64_t small_sizes = 256;

/// The sizes to try, and whether each is essential.
std::map<std::uint64_t, bool> ladder(const std::set<std::uint64_t>& landmarks, std::uint64_t limit,
                                     std::uint64_t seed) {
  std::map<std::uint64_t, bool> sizes;
  for (std::uint64_t size = 0; size <= dense_sizes; ++size)
    sizes[size] = size <= 3 || std::has_single_bit(size);
  for (std::uint64_t power = 64; power <= limit && power < UINT64_MAX / 4; power *= 2) {
    const std::uint64_t odd = (power + (hash_of(seed, power) % power)) | 1;
    sizes.insert(
        {{power - 1, false}, {power + 1, false}, {power + (power / 2), false}, {odd, false}});
    sizes[power] = true;
    // A path for large inputs has a tail too.
    sizes[odd] = sizes[odd] || std::countr_zero(power) % 2 == 0;
  }
  for (const std::uint64_t mark : landmarks) sizes[mark - 1] = sizes[mark] = sizes[mark + 1] = true;
  sizes[limit] = true;
  sizes.erase(sizes.upper_bound(limit), sizes.end());
  return sizes;
}

thoroughness layouts_at(std::uint64_t size, bool is_first_draw) {
  // With no whole vector; and with one or more, and the longest tail.
  const bool is_telling = size == 3 || (size % 16 == 15 && size < small_sizes);
  return is_first_draw && is_telling ? thoroughness::every_shift : thoroughness::few;
}

class surveyor {
 public:
  surveyor(sandbox& runner, const subject& of, const adapter_record& adapter,
           const verify_options& options, effort limits)
      : runner_(runner), of_(of), adapter_(adapter), options_(options), limits_(limits) {
    found_.boundaries.resize(of.size());
    for (std::size_t i = 0; i < of.size(); ++i) {
      const auto own = of.variant(i).planning->landmarks;
      landmarks_.insert(own.begin(), own.end());
    }
  }

  survey take() && {
    if (options_.metric) {
      const bool is_small = *options_.metric < small_sizes;
      add_cases(*options_.metric, options_.seed, true,
                is_small ? thoroughness::every_shift : thoroughness::few, true);
      return std::move(found_);
    }
    climb();
    for (std::size_t variant = 0; variant < of_.size(); ++variant) {
      if (of_.why_closed(variant).empty()) find_boundaries(variant);
    }
    std::ranges::stable_sort(found_.cases, {}, &test_case::size);
    for (test_case& each : found_.cases) each.how.poison &= ~inputs_;
    check_sharing();
    return std::move(found_);
  }

 private:
  /// The first seed is the same at every size, so that only the size moves a boundary.
  [[nodiscard]] std::uint64_t seed_for(std::uint64_t size, unsigned draw) const {
    return (hash_of(options_.seed, draw == 0 ? 0 : size, draw) >> 16) % 1'000'000;
  }

  [[nodiscard]] experiment asking(task what, std::uint64_t size, std::uint64_t seed,
                                  treatment how) const {
    experiment asked{what, of_.state, of_.planning->reference, &adapter_, size, seed};
    asked.how = how;
    if (!can_move_) asked.how.layouts = thoroughness::as_made;
    return asked;
  }

  /// The reference's time says how far to go. The adapter's only sets a limit.
  [[nodiscard]] bool is_far_enough(std::uint64_t size, double elapsed) {
    if (making_.foresee(static_cast<double>(size)) > 2 * limits_.too_slow) {
      found_.notes.insert(
          fmt::format("the adapter '{}' is too slow to go on to metric {}", adapter_.name, size));
      return true;
    }
    if (calls_.foresee(static_cast<double>(size)) > limits_.too_slow) return true;
    constexpr std::size_t far_past_any_cache = std::size_t{64} << 20;
    const bool is_large =
        (calls_.latest() > std::min(limits_.slow, limits_.dear / 4) && calls_.has_grown()) ||
        latest_bytes_ >= far_past_any_cache;
    const bool is_late = size > dense_sizes && elapsed > limits_.in_all;
    return (is_large || is_late) && !options_.max_metric && !more_lies_past(size);
  }

  void climb() {
    const bool keyed = of_.planning->key.value != nullptr;
    const double start = runner_.elapsed();
    unsigned refusals = 0;
    for (const auto& [size, essential] :
         ladder(landmarks_, options_.max_metric.value_or(default_max_metric), options_.seed)) {
      const double elapsed = runner_.elapsed() - start;
      const bool hurried = is_hurried(size, calls_, elapsed, limits_);
      if (hurried && !essential) continue;
      if (is_far_enough(size, elapsed)) break;
      const bool is_quick = !hurried && calls_.latest() + making_.latest() < limits_.slow / 20;
      const unsigned draws = !is_quick ? 1 : keyed ? 6 : 2;
      bool made = false;
      for (unsigned draw = 0; draw < draws; ++draw) {
        const thoroughness layouts =
            is_quick || size <= dense_sizes ? layouts_at(size, draw == 0) : thoroughness::one_end;
        made = add_cases(size, seed_for(size, draw), essential && draw == 0, layouts, draw == 0) ||
               made;
      }
      // An adapter may throw to say that it has no inputs of some size, but not for ever.
      refusals = made || size <= dense_sizes ? 0 : refusals + 1;
      constexpr unsigned most_refusals = 15;
      if (refusals > most_refusals || (!found_.problem.empty() && size >= 2)) break;
    }
  }

  /// Whether going on may reach a boundary, or a variant that nothing has suited yet.
  [[nodiscard]] bool more_lies_past(std::uint64_t size) const {
    if (constexpr std::size_t most_bytes = std::size_t{512} << 20; latest_bytes_ >= most_bytes)
      return false;
    const auto next = landmarks_.lower_bound(size - 1);
    if (next != landmarks_.end() &&
        calls_.foresee(static_cast<double>(*next)) + making_.foresee(static_cast<double>(*next)) <
            limits_.too_slow)
      return true;
    if (calls_.latest() > 4 * limits_.dear) return false;
    for (std::size_t variant = 0; variant < of_.size(); ++variant) {
      const auto admits = [&](const test_case& each) { return each.admits[variant]; };
      if (std::ranges::count(of_.adapters_of(variant), &adapter_) != 0 &&
          of_.why_closed(variant).empty() && std::ranges::none_of(found_.cases, admits)) {
        return true;
      }
    }
    return false;
  }

  /// The adapter's own inputs; and with `in_all_ways`, also in place and with special values. False
  /// if there are no such inputs.
  bool add_cases(std::uint64_t size, std::uint64_t seed, bool essential, thoroughness layouts,
                 bool in_all_ways) {
    if (!add_case(size, seed, essential, {layouts, ~inputs_})) return false;
    if (!in_all_ways) return true;
    for (const in_place_record& shared : of_.planning->in_place)
      add_case(size, seed, essential, {layouts, {}, special::none, &shared});
    if (!options_.special_values || layouts == thoroughness::one_end) return true;
    using enum special;
    for (const special kind : {nans, infinities, signed_zeros, denormals, extremes}) {
      if (!unsuitable_.contains(kind)) add_case(size, seed, false, {layouts, ~inputs_, kind});
    }
    return true;
  }

  /// Runs the reference, with no more of the treatment than it can bear.
  observation run_reference(experiment& asked) {
    observation seen = run_and_note(runner_, asked, calls_);
    if (seen.failed() && seen.poisoned.any()) {
      const region_set suspects = seen.poisoned;
      asked.how.poison = {};
      seen = runner_.run(asked);
      if (seen.failed()) return seen;
      for (std::size_t i = 0; i < suspects.size(); ++i) {
        if (!suspects[i]) continue;
        asked.how.poison = region_set().set(i);
        inputs_[i] = suspects.count() == 1 || runner_.run(asked).failed();
      }
      // If only together they make a difference, none is safe.
      if ((suspects & inputs_).none()) inputs_ |= suspects;
      asked.how.poison = ~inputs_;
      return run_reference(asked);
    }
    return seen;
  }

  /// Whether the reference differs from itself only because its arrays were moved. That happens if
  /// an argument has a way to them that cannot be seen.
  bool dislikes_moving(const observation& seen, experiment asked) {
    if (seen.outcome != result::wrong || !seen.is_moved || seen.outside.happened ||
        asked.how.shared != nullptr)
      return false;
    asked.how = {.values = asked.how.values};
    return !runner_.run(asked).failed();
  }

  bool add_case(std::uint64_t size, std::uint64_t seed, bool essential, const treatment& how) {
    experiment asked = asking(task::check, size, seed, how);
    const observation seen = run_reference(asked);
    if (seen.failed() && how.values != special::none) {
      unsuitable_.insert(how.values);
      found_.notes.insert(fmt::format("cases with {} were left out, since {}", name_of(how.values),
                                      blame(seen, asked)));
      return false;
    }
    if (dislikes_moving(seen, asked)) {
      can_move_ = false;
      std::erase_if(found_.cases, [](const test_case& each) { return each.how.shared != nullptr; });
      for (test_case& each : found_.cases) each.how.layouts = thoroughness::as_made;
      found_.notes.insert(
          "arrays were not guarded or misaligned, since the reference's result "
          "changes when they move: " +
          failure_text(asked, seen));
      return add_case(size, seed, essential, how);
    }
    if (seen.failed()) {
      if (found_.problem.empty()) found_.problem = blame(seen, asked);
      return false;
    }
    const bool is_usual = how.shared == nullptr && how.values == special::none;
    if (!is_usual && seen.outcome != result::done) return false;
    if (seen.outcome != result::done && found_.gap.empty()) found_.gap = seen.text.str();
    if (seen.outcome == result::no_inputs || seen.outcome == result::unavailable) return false;
    making_.add(static_cast<double>(size), std::max(seen.adapter_seconds, 1e-9));
    latest_bytes_ = seen.bytes;
    note_calls(seen, found_.reference_calls);
    if (is_usual && seed == seed_for(size, 0)) clauses_[size] = seen.first_false;
    std::vector<bool> admits;
    for (std::size_t i = 0; i < of_.size(); ++i) admits.push_back(seen.first_false[i] == 0);
    asked.how.poison = seen.poisoned;
    found_.cases.push_back({size, seed, seen.key, admits, seen.outcome == result::done, asked.how,
                            essential, seen.seconds + seen.adapter_seconds});
    return true;
  }

  /// A promise of EC_IN_PLACE must not go untested in silence.
  void check_sharing() {
    const auto is_telling = [](const test_case& each) { return each.has_answer && each.size > 0; };
    if (!found_.problem.empty() || std::ranges::none_of(found_.cases, is_telling)) return;
    for (const in_place_record& shared : of_.planning->in_place) {
      const auto shares = [&](const test_case& each) { return each.how.shared == &shared; };
      if (std::ranges::any_of(found_.cases, shares)) continue;
      found_.problem = fmt::format(
          "EC_IN_PLACE({}, {}) cannot be tried: each must be a pointer, a span or a view, at the "
          "start of an array that the adapter '{}' returns",
          of_.planning->parameters[shared.out], of_.planning->parameters[shared.in], adapter_.name);
    }
  }

  [[nodiscard]] std::string blame(const observation& seen, const experiment& asked) const {
    const std::string reference =
        fmt::format("the reference '{}'", of_.variant(asked.variant).name);
    const std::string adapter = fmt::format("the adapter '{}'", adapter_.name);
    const std::string where =
        fmt::format("at metric {}, seed {}: {}", asked.size, asked.seed,
                    failure_text(asked, seen)) +
        (&adapter_ == &default_adapter ? "; if such inputs are not for it, write an EC_ADAPTER"
                                       : "");
    // Otherwise all that is known is that two calls differ.
    const bool is_its_own_fault = seen.at == stage::reference || asked.how.shared != nullptr ||
                                  seen.text.str().starts_with("the check");
    if (seen.outcome == result::wrong && is_its_own_fault) {
      return fmt::format("{} is wrong {}", reference, where);
    }
    const std::string who = seen.at == stage::adapter      ? adapter
                            : seen.at == stage::clauses    ? "a clause, or the key,"
                            : seen.at == stage::comparison ? "the comparison"
                                                           : reference;
    if (seen.outcome != result::wrong || seen.text.str().starts_with("it threw")) {
      return fmt::format("{} {} {}", who, seen.outcome == result::hung ? "hangs" : "crashes",
                         where);
    }
    return fmt::format("{} and {} do not give the same result twice {}", adapter, reference, where);
  }

  /// Which of the variant's clauses is false first, if there are inputs of this size.
  std::optional<std::uint8_t> first_false(std::size_t variant, std::uint64_t size) {
    if (!clauses_.contains(size)) {
      const observation seen =
          runner_.run(asking(task::look, size, seed_for(size, 0), {thoroughness::few}));
      if (seen.outcome != result::done) return std::nullopt;
      clauses_[size] = seen.first_false;
    }
    return clauses_[size][variant];
  }

  /// By bisection, since a clause may be over anything that follows from the size.
  void find_boundaries(std::size_t variant) {
    // A clause such as `n % 8 == 0` has no end of them.
    constexpr std::size_t most_sides = 16;
    std::set<std::uint64_t>& sides = found_.boundaries[variant];
    for (auto low = clauses_.begin(); low != clauses_.end() && sides.size() < most_sides;) {
      const auto high = std::next(low);
      if (high == clauses_.end()) break;
      if (low->second[variant] != high->second[variant]) {
        const std::uint64_t middle = low->first + ((high->first - low->first) / 2);
        if (middle != low->first && first_false(variant, middle)) continue;
        for (const std::uint64_t size : {low->first, high->first}) {
          sides.insert(size);
          make_essential(size);
        }
      }
      low = high;
    }
  }

  void make_essential(std::uint64_t size) {
    const auto known = std::ranges::find(found_.cases, size, &test_case::size);
    if (known != found_.cases.end()) {
      known->essential = true;
    } else {
      add_cases(size, seed_for(size, 0), true, thoroughness::few, true);
    }
  }

  sandbox& runner_;
  const subject& of_;
  const adapter_record& adapter_;
  const verify_options& options_;
  effort limits_;
  std::set<std::uint64_t> landmarks_;
  survey found_;
  /// The times of the reference, and of the adapter.
  cost_model calls_;
  cost_model making_;
  std::size_t latest_bytes_ = 0;
  /// By size, for the first seed.
  std::map<std::uint64_t, decltype(observation::first_false)> clauses_;
  /// The writable arrays that the reference reads, which cannot be poisoned.
  region_set inputs_;
  bool can_move_ = true;
  /// The special values that the reference cannot take.
  std::set<special> unsuitable_;
};

}  // namespace

survey take_survey(sandbox& runner, const subject& of, const adapter_record& adapter,
                   const verify_options& options, effort limits) {
  return surveyor(runner, of, adapter, options, limits).take();
}

void note_calls(const observation& seen, std::vector<std::string>& bundles) {
  for (const variant_state* callee : seen.callees) {
    if (callee == nullptr) break;
    if (std::ranges::count(bundles, callee->bundle->id) == 0) bundles.push_back(callee->bundle->id);
  }
}

observation run_and_note(sandbox& runner, const experiment& asked, cost_model& history) {
  observation seen = runner.run(asked);
  if (!seen.failed() && history.is_surprised_by(static_cast<double>(asked.size), seen.seconds)) {
    history.add(static_cast<double>(asked.size), seen.seconds);
    seen = runner.run(asked);
  }
  if (!seen.failed() && seen.seconds > 0)
    history.add(static_cast<double>(asked.size), seen.seconds);
  return seen;
}

bool is_hurried(std::uint64_t size, const cost_model& calls, double elapsed, effort limits) {
  return calls.latest() > limits.slow || elapsed > (size <= dense_sizes ? 250 : 50) * limits.slow;
}

}  // namespace ec::detail::planning
