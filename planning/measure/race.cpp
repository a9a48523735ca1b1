#include "planning/measure/race.hpp"

#include <ranges>

#include "base/text.hpp"
#include "planning/runtime/meter.hpp"

namespace ec::detail::planning {
namespace {

/// So few are all profiled.
constexpr std::size_t few = 4;

/// For each key, the largest case that is still quick, and then one for each eighth of that.
std::vector<const test_case*> courses_in(const survey& cases, std::span<const std::size_t> family) {
  constexpr double quick = 1e-3;
  std::map<double, std::uint64_t> last_size;
  std::vector<const test_case*> courses;
  const test_case* smallest = nullptr;
  for (const test_case& each : std::views::reverse(cases.cases)) {
    const bool is_usual =
        each.has_answer && each.how.values == special::none && each.how.shared == nullptr;
    if (!is_usual ||
        std::ranges::none_of(family, [&](std::size_t i) -> bool { return each.admits[i]; }))
      continue;
    smallest = &each;
    const auto last = last_size.try_emplace(each.key, UINT64_MAX).first;
    if (each.seconds > quick || each.size < 4 || each.size > last->second / 8) continue;
    last->second = each.size;
    courses.push_back(&each);
  }
  if (courses.empty() && smallest != nullptr) courses.push_back(smallest);
  return courses;
}

class race {
 public:
  race(const subject& of, sandbox& runner, const adapter_record& adapter)
      : of_(of), runner_(runner), adapter_(adapter) {}

  /// Of those that are close, the first round keeps a quarter of the family and each later one half
  /// as many, but room is left for three, and for any that has won elsewhere.
  void run(const test_case& course, std::span<const std::size_t> family) {
    std::vector<std::pair<double, std::size_t>> field;
    for (const std::size_t each : family) {
      if (course.admits[each] && !failed.contains(each)) field.emplace_back(INFINITY, each);
    }
    constexpr int rounds = 4;
    for (int round = 0; round < rounds && (round == 0 || field.size() > 1); ++round) {
      for (auto& [cost, variant] : field) cost = std::min(cost, time(course, variant));
      std::erase_if(field, [](const auto& each) { return std::isinf(each.first); });
      if (field.empty()) return;
      std::ranges::sort(field);
      const double close = field.front().first * (round == 0 ? 1.3 : 1.1);
      std::erase_if(field, [&](const auto& each) {
        return each.first > close && !winners.contains(each.second);
      });
      const auto rest =
          field.begin() + std::min(std::ssize(field),
                                   std::max<std::ptrdiff_t>(std::ssize(family) / (4 << round), 3));
      field.erase(std::remove_if(rest, field.end(),
                                 [&](const auto& each) { return !winners.contains(each.second); }),
                  field.end());
    }
    // One that has won elsewhere will do, if it is as good.
    const double as_good = (1.02 * field.front().first) + (the_meter() == nullptr ? 2e-9 : 0);
    if (std::ranges::none_of(field, [&](const auto& each) {
          return each.first <= as_good && winners.contains(each.second);
        }))
      winners.insert(field.front().second);
  }

  std::set<std::size_t> winners;
  std::set<std::size_t> failed;
  std::set<std::size_t> timed;

 private:
  double time(const test_case& course, std::size_t variant) {
    experiment asked{task::check, of_.state, variant, &adapter_, course.size, course.seed};
    asked.how = course.how;
    asked.how.layouts = std::min(asked.how.layouts, thoroughness::one_end);
    // What is plainly wrong is rejected even if it is slow.
    observation seen = timed.contains(variant) ? observation() : runner_.run(asked);
    if (!seen.failed()) {
      asked.what = task::time;
      asked.is_hasty = true;
      asked.calm = INFINITY;
      if (of_.planning->key.value != nullptr) asked.key = course.key;
      asked.key_size = course.size;
      seen = runner_.run(asked);
    }
    if (seen.failed()) failed.insert(variant);
    if (seen.outcome != result::done) return INFINITY;
    timed.insert(variant);
    return seen.cost;
  }

  const subject& of_;
  sandbox& runner_;
  const adapter_record& adapter_;
};

}  // namespace

std::set<std::size_t> outrun_among(const std::vector<std::size_t>& variants, const subject& of,
                                   sandbox& runner, verifier& verifying) {
  // Clones for one level race each other.
  std::map<std::string, std::vector<std::size_t>> families;
  for (const std::size_t i : variants) {
    const variant_record& record = *of.variant(i).record;
    if (record.is_tuned && of.has_metric(i) && of.why_closed(i).empty() &&
        !of.adapters_of(i).empty())
      families[without_arguments(record.qualified_name)].push_back(i);
  }
  std::set<std::size_t> outrun;
  for (const auto& [name, family] : families) {
    if (family.size() <= few) continue;
    const adapter_record& adapter = *of.adapters_of(family.front()).front();
    race held(of, runner, adapter);
    for (const test_case* course : courses_in(verifying.survey_of(of, adapter), family))
      held.run(*course, family);
    for (const std::size_t each : held.timed) {
      if (held.winners.contains(each) || held.failed.contains(each)) continue;
      outrun.insert(each);
      runner.dismiss(each);
    }
  }
  return outrun;
}

}  // namespace ec::detail::planning
