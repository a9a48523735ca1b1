#include "planning/runtime/learning/contest.hpp"

#include <bit>

#include "dispatch/environment.hpp"
#include "dispatch/judge.hpp"
#include "planning/runtime/loaded.hpp"

namespace ec::detail::planning {
namespace {

/// How far past its samples a variant's time is still taken to be known.
constexpr double stride = 2 * octave;
/// In one look. A clause may hold for only some calls of a size.
constexpr unsigned most_misses = 3;
/// Until a bundle has had as many calls, or has taken as long, they take its usual order.
constexpr std::uint64_t first_calls = 8;
constexpr double first_seconds = 0.05;
constexpr std::size_t samples_to_overturn = 3;

bool knows_its_power(const track_record& record) {
  const auto dots = record.times.dots();
  return dots.back().x - dots.front().x >= octave;
}

bool always_runs(const variant_record& variant) {
  return !variant.may_decline && !variant.clauses.has(clause_class::input) &&
         !variant.clauses.has(clause_class::resource);
}

/// The text of those that may hold for one call and not for the next.
std::string varying_clauses(const variant_record& variant) {
  std::string text;
  for (const clause_record& each : variant.clauses) {
    if (each.kind != clause_class::configuration) text.append(each.text).push_back('\n');
  }
  return text;
}

bool is_marked_reference(const variant_state& variant) {
  const planning_record* const of = variant.bundle->record->planning;
  return of != nullptr && of->is_reference_marked && of->reference == variant.index;
}

}  // namespace

struct contest::outlook {
  std::size_t who;
  prediction expected;
  /// What it might well take.
  double risk;
  /// How many times the metric is its greatest so far, if that is more than a stride. Otherwise 1.
  double leap;

  [[nodiscard]] bool is_far() const { return leap > 1; }
  /// Small calls hide how time grows. This is if it went by that power from its last sample on.
  [[nodiscard]] double at_power(double power) const {
    return expected.seconds * std::pow(leap, std::max(power - expected.power, 0.0));
  }
};

contest::contest(const ranking& of, experience& seen, double for_key, double now)
    : key(for_key), ranked_(of), seen_(seen), began_(now) {
  for (const candidate& each : of.usual) {
    if (!each.is_open() || std::ranges::count(of.usual, each.variant, &candidate::variant) > 1)
      continue;
    contender& added = contenders.emplace_back(each);
    const variant_entry& stored = entry_in(of.plan, *each.variant);
    added.is_retired = stored.outrun;
    bool was_verified = false;
    for (const profile& planned : stored.profiles) {
      was_verified = was_verified || (stored.verified != 0 && !planned.resources.device.empty());
      if (planned.key != key || !planned.inputs.empty()) continue;
      track_record* record = seen.record_for(*each.variant, key, planned.resources);
      if (record == nullptr || !record->times.empty()) continue;
      for (const auto [metric, seconds] : planned.points) record->times.add(metric, seconds);
    }
    if (each.variant->record->prepares && (was_verified || environment().learns_devices))
      added.warmup.emplace();
  }
  // Adopting one may add others.
  for (std::size_t i = 0; i < seen.records.size(); ++i) {  // NOLINT(modernize-loop-convert)
    if (seen.records[i].key == key) adopt(seen.records[i]);
  }
}

/// The first contender of a variant takes what its clauses give. The others have bounds.
void contest::adopt(track_record& record) {
  const auto variant_of = [](const contender& each) { return each.step.variant; };
  const auto first = std::ranges::find(contenders, record.variant, variant_of);
  if (first == contenders.end() || std::ranges::count(contenders, &record, &contender::record) != 0)
    return;
  contender& plain = *first;
  const auto add_bounded = [&](track_record& bounded) -> contender& {
    const auto& [cores, device, model] = bounded.resources;
    contender& added = contenders.emplace_back(plain.step, &bounded);
    added.step.bounds = {0, cores != 0 ? cores : all, device, model};
    return added;
  };
  const std::size_t cores = record.resources.cores;
  if (!record.resources.device.empty()) {
    add_bounded(record).warmup = plain.warmup;
    plain.is_retired = true;
  } else if (plain.record != nullptr && cores < plain.record->resources.cores) {
    if (std::has_single_bit(cores)) add_bounded(record);
  } else {
    if (track_record* fewer = std::exchange(plain.record, &record)) adopt(*fewer);
    for (std::size_t some = 1; some < cores; some *= 2)
      adopt(*seen_.record_for(*record.variant, key, {some}));
  }
}

std::optional<std::size_t> contest::contender_for(const variant_state& variant,
                                                  const resource_set& got) {
  track_record* const record = seen_.record_for(variant, key, got);
  if (record == nullptr) return std::nullopt;
  adopt(*record);
  const auto found = std::ranges::find(contenders, record, &contender::record);
  if (found == contenders.end()) return std::nullopt;
  return static_cast<std::size_t>(found - contenders.begin());
}

heat& contest::heat_at(unsigned place, double metric, const std::vector<candidate>& planned,
                       double now) {
  heat& found = heats_.try_emplace(place, heat{metric, &planned, now}).first->second;
  found.seen_at = now;
  found.standings.resize(contenders.size(), {now});
  return found;
}

void contest::look_again(heat& at) {
  at.has_timed_leader = at.has_probed = false;
  for (heat::standing& each : at.standings) each.misses = each.was_missed ? most_misses - 1 : 0;
}

void contest::note_miss(heat& at, std::size_t wanted, const variant_state& ran,
                        const resource_set& got) {
  contender& missed = contenders[wanted];
  ++at.standings[wanted].misses;
  at.standings[wanted].was_missed = true;
  if (missed.step.variant == &ran && missed.step.bounds &&
      got.cores > missed.step.bounds->max_cores)
    missed.is_retired = true;
}

bool contest::add_sample(heat& at, std::size_t who, double metric, double seconds, unsigned calls,
                         double now) {
  at.standings.resize(contenders.size(), {now});
  at.standings[who] = {now};
  at.metric = metric;
  at.has_timed_leader = at.has_timed_leader || who == at.leader;
  calls_ += calls;
  seconds_ += seconds * calls;
  track_record& record = *contenders[who].record;
  const bool is_new_ground = record.times.empty() || record.at(metric).nearby == 0;
  const track_record::news news = record.add(metric, seconds, calls);
  // Times that scatter widely are not worth a run of second opinions.
  at.surprising = news == track_record::news::surprise && at.surprising != who ? std::optional(who)
                                                                               : std::nullopt;
  // A loser has begun to win, so the data has changed. It may well win at other sizes too.
  const bool has_overtaken = news == track_record::news::change && at.leader && who != at.leader &&
                             seconds < contenders[*at.leader].record->at(metric).seconds;
  if (has_overtaken) record.times.keep_latest(2);
  return has_overtaken || (is_new_ground && who != at.leader);
}

/// Those that have a place here by their times, best first.
std::vector<contest::outlook> contest::field_of(const heat& at) const {
  std::vector<outlook> field;
  for (std::size_t i = 0; i < at.standings.size(); ++i) {
    const contender& each = contenders[i];
    if (each.is_retired || !each.is_measured()) continue;
    const prediction& expected = each.record->at(at.metric);
    if (expected.nearby == 0 &&
        (at.standings[i].was_missed || is_generator(*each.step.variant->record)))
      continue;
    const bool is_far =
        expected.distance > stride && at.metric > each.record->times.greatest_metric();
    outlook& made = field.emplace_back(i, expected, 0, is_far ? std::exp(expected.distance) : 1);
    constexpr double incumbency = 0.985;
    made.risk = made.at_power(1) * std::exp(std::min(expected.error, 0.7)) *
                (i == at.leader ? incumbency : 1);
  }
  std::ranges::stable_sort(field, {},
                           [](const outlook& each) { return std::pair(each.is_far(), each.risk); });
  return field;
}

/// These keep their places, as under a plan. So do all but the clear losers, where the calls are
/// far larger than any before: what wins on small ones may take for ever. And so does one with an
/// input clause that has met only far smaller calls, since the larger may not have suited it.
std::vector<std::size_t> contest::unmeasured_ahead(const heat& at,
                                                   std::span<const outlook> field) const {
  const bool is_all_far = !field.empty() && field.front().is_far();
  std::vector<std::size_t> ahead;
  for (const candidate& step : *at.planned) {
    const auto is_it = [&](const contender& each) { return each.step.variant == step.variant; };
    const auto known = std::ranges::find_if(
        field, [&](const outlook& each) { return is_it(contenders[each.who]); });
    const bool is_choosy = step.variant->record->clauses.has(clause_class::input);
    if (known != field.end() && !is_all_far && !(is_choosy && known->is_far())) break;
    if (known != field.end() && knows_its_power(*contenders[known->who].record) &&
        known->expected.seconds > 4 * field.front().risk)
      continue;
    const auto who =
        static_cast<std::size_t>(std::ranges::find_if(contenders, is_it) - contenders.begin());
    if (who < at.standings.size() && std::ranges::count(ahead, who) == 0) ahead.push_back(who);
  }
  return ahead;
}

std::vector<candidate> contest::order_of(const heat& at, std::size_t depth) const {
  const std::vector<outlook> field = field_of(at);
  std::vector<candidate> order;
  for (const std::size_t who : unmeasured_ahead(at, field)) order.push_back(contenders[who].step);
  // The copies of one variant for several CPUs fail together, so they count as one.
  std::vector<std::string> conditions;
  for (const outlook& each : field) {
    const candidate& step = contenders[each.who].step;
    const bool is_last = always_runs(*step.variant->record);
    if (conditions.size() < depth || is_last || each.who == at.leader) order.push_back(step);
    if (is_last) break;
    std::string own = varying_clauses(*step.variant->record);
    if (std::ranges::count(conditions, own) == 0) conditions.push_back(std::move(own));
  }
  for (const candidate& step : ranked_.usual) {
    if (std::ranges::count(order, step) == 0) order.push_back(step);
  }
  std::ranges::stable_sort(order, {},
                           [](const candidate& each) { return each.variant->preference; });
  return order;
}

/// Whether calls keep coming between these metrics, on which it could be tried for less.
bool contest::has_stepping_stone(std::size_t who, double above, double below, double now) const {
  const double recently = now - 0.4 - ((now - began_) / 2);
  return std::ranges::any_of(heats_, [&](const auto& each) {
    const heat& other = each.second;
    return other.metric > above && other.metric < below && other.seen_at > recently &&
           (who >= other.standings.size() || !other.standings[who].was_missed);
  });
}

/// A trial that may lose this little needs no other reason.
double contest::allowance() const {
  return std::max(100e-6, seconds_ / static_cast<double>(std::max<std::uint64_t>(calls_, 1)));
}

bool contest::is_worth_a_first_run(const heat& at, std::size_t who, const outlook& lead,
                                   double now) const {
  return lead.expected.seconds < allowance() / 20 ||
         !has_stepping_stone(who, -1, at.metric / 3, now);
}

bool contest::is_usually_ahead(const heat& at, std::size_t who, std::size_t of) const {
  const auto place_of = [&](std::size_t each) {
    return std::ranges::find(*at.planned, contenders[each].step.variant, &candidate::variant);
  };
  return place_of(who) < place_of(of);
}

/// Where the usual order has proved right so far, an EC_REFERENCE may well take a hundred times as
/// long as the leader. That must be little of the time so far.
bool contest::is_too_soon(const heat& at, std::size_t who, const outlook& lead,
                          std::span<const outlook> rivals, double now) const {
  const auto bears_out_order = [&](const outlook& rival) {
    return rival.risk > 1.25 * lead.risk && is_usually_ahead(at, lead.who, rival.who);
  };
  return is_marked_reference(*contenders[who].step.variant) &&
         100 * lead.expected.seconds > 1e-3 + ((now - began_) / 20) &&
         std::ranges::any_of(rivals, bears_out_order);
}

bool contest::is_in_doubt(const heat& at, const outlook& rival, const outlook& lead,
                          double now) const {
  const track_record& record = *contenders[rival.who].record;
  const prediction& expected = rival.expected;
  const bool is_safe = rival.at_power(2) < lead.risk + (10 * allowance());
  // So that its curve is known by the time that a trial would cost something.
  if (is_safe && rival.risk - lead.risk < allowance() && expected.distance > octave) return true;
  // Early samples are often too long. So the usual order is not overturned on one or two.
  if (is_safe && expected.nearby < samples_to_overturn &&
      rival.risk < (2 * lead.risk) + allowance() && is_usually_ahead(at, rival.who, lead.who))
    return true;
  const double doubt = 2 * std::min(std::hypot(expected.error, lead.expected.error), 0.7);
  const bool may_win = expected.nearby < track_record::memory &&
                       expected.seconds * std::exp(-doubt) < 0.99 * lead.expected.seconds;
  if (!rival.is_far() || is_safe) return may_win;
  const double last = record.times.greatest_metric();
  if (has_stepping_stone(rival.who, 2 * last, at.metric / 2, now)) return false;
  // It must leap. What leases may have lost only by its fixed cost.
  if (record.resources != resource_set{} || knows_its_power(record)) return may_win;
  // So may this, or it may be slow throughout. If it was quick, it may be quadratic.
  constexpr double bearable = 10;
  return record.times.at(last).seconds < 2 * contenders[lead.who].record->times.at(last).seconds
             ? rival.at_power(2) < bearable + (now - began_)
             : rival.risk - lead.risk < (now - began_) / 8;
}

/// The smallest calls get half of the budget, since they tell of a change for least.
bool contest::is_due(const heat& at, const outlook& rival, const outlook& lead, double now) const {
  constexpr double overhead = 20e-6;
  const double lost =
      overhead +
      (2 * std::max(std::max(rival.risk, rival.at_power(2)) - lead.expected.seconds, 0.0));
  const std::size_t sharing =
      (contenders.size() - 1) * (&at == &heats_.begin()->second ? 1 : heats_.size());
  return (now - at.standings[rival.who].tried_at) * budget > lost * static_cast<double>(sharing);
}

contest::verdict contest::judge(heat& at, arguments args, double now) {
  std::vector<outlook> field = field_of(at);
  bool is_unsuitable = false;
  const auto can_run = [&](std::size_t who) {
    heat::standing& standing = at.standings[who];
    if (standing.misses >= most_misses || contenders[who].is_retired) return false;
    if (inputs_hold(*contenders[who].step.variant->record, args)) return true;
    standing.was_missed = true;
    is_unsuitable = ++standing.misses < most_misses || is_unsuitable;
    return false;
  };
  // A generator's trial could wait for its kernel, and so could a device's first.
  const auto can_be_tried = [&](std::size_t who) {
    contender& each = contenders[who];
    const variant_record& variant = *each.step.variant->record;
    if (is_generator(variant) || !can_run(who)) return false;
    is_unsuitable = is_unsuitable || each.is_on_trial;
    if (!variant.on_device || each.has_run) return !each.is_on_trial;
    return each.warmup && each.warmup->advance(each.step, args);
  };

  for (const std::size_t who : unmeasured_ahead(at, field)) {
    const bool is_known = contenders[who].is_measured() && can_be_tried(who);
    if (is_known || can_run(who)) return {who, is_known};
  }
  const auto first =
      std::ranges::find_if(field, [&](const outlook& each) { return can_run(each.who); });
  if (first == field.end()) return {.next = {}, .is_unsuitable = is_unsuitable};
  const outlook lead = *first;
  field.erase(field.begin(), first + 1);
  if (std::exchange(at.leader, lead.who) != lead.who) at.has_timed_leader = false;
  const bool is_new = calls_ < first_calls && seconds_ < first_seconds;
  const verdict lead_on{lead.who, false, false, lead.expected.seconds};
  if (lead.expected.nearby == 0 || at.surprising == lead.who || is_new) return lead_on;

  for (std::size_t who = 0; who < at.standings.size(); ++who) {
    const bool is_unknown = !contenders[who].is_measured() || at.standings[who].was_missed;
    if (is_unknown && who != lead.who && std::ranges::count(field, who, &outlook::who) == 0 &&
        is_worth_a_first_run(at, who, lead, now) && !is_too_soon(at, who, lead, field, now) &&
        can_be_tried(who))
      return {who, true, false, lead.expected.seconds};
  }
  const auto trial_of = [&](const outlook& rival) {
    return verdict{rival.who, true, false, rival.expected.seconds};
  };
  for (const outlook& rival : field) {
    if ((at.surprising == rival.who || is_in_doubt(at, rival, lead, now)) &&
        can_be_tried(rival.who)) {
      // The leader's own time may be what is in doubt, and costs nothing to take.
      if (lead.expected.nearby < std::min(rival.expected.nearby, track_record::memory))
        return lead_on;
      return trial_of(rival);
    }
  }
  if (!at.has_timed_leader) return lead_on;
  if (!std::exchange(at.has_probed, true)) {
    std::ranges::sort(field, {},
                      [&](const outlook& each) { return at.standings[each.who].tried_at; });
    for (const outlook& rival : field) {
      if (is_due(at, rival, lead, now) && can_be_tried(rival.who)) return trial_of(rival);
    }
  }
  return {{}, false, is_unsuitable, lead.expected.seconds};
}

}  // namespace ec::detail::planning
