#include "scheduling/placement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "resources/devices/state.hpp"

namespace ec::detail::scheduling {
namespace {

/// What a run counts for in a backlog while there is no telling.
constexpr double nominal_seconds = 1e-3;
/// Each slot is a thread.
constexpr std::size_t most_slots = 256;

/// What has been learned is looked up afresh, since it changes while a task waits.
bool is_planned(const option& way) { return way.estimate && way.learned_from == 0; }

double load_of(const choice& each) {
  return (std::isinf(each.seconds) ? nominal_seconds : each.seconds) * each.width;
}

void set_choice(task_node& task, choice& chosen) {
  task.chosen = &chosen;
  task.load = load_of(chosen);
  chosen.at->queued += task.load;
}

/// The cheapest that is known, or null.
choice* choice_at(task_node& task, const place& at) {
  choice* best = nullptr;
  for (choice& each : task.choices) {
    if (each.at != &at || each.busy || std::isinf(each.seconds)) continue;
    if (best == nullptr || load_of(each) < load_of(*best)) best = &each;
  }
  return best;
}

}  // namespace

double place::delay(double now) const {
  double backlog = queued;
  std::size_t running = 0;
  for (const double end : busy_until) {
    if (end == 0) continue;
    ++running;
    // One that is overdue is likely to go on for a while.
    backlog += end > now ? end - now : (now - end) / 2;
  }
  return running + queue.size() < slots ? 0 : backlog / static_cast<double>(slots);
}

void place::publish() {
  const auto set = [](std::atomic<bool>& flag, bool value) {
    if (flag.load(std::memory_order_relaxed) != value) flag.store(value, std::memory_order_relaxed);
  };
  set(has_work, !queue.empty());
  set(is_pressing, resuming != 0 || (!queue.empty() && queue.front()->priority >= 0));
}

placement::placement(std::size_t host_slots) { places.emplace_back().slots = host_slots; }

void placement::resolve(task_node& task) {
  for (choice& each : task.choices) {
    const option& way = each.way;
    each.seen =
        &experiences_.try_emplace({&way.variant.name(), way.device.data(), task.key}, way, task.key)
             .first->second;
    each.at = &places.front();
    // It queues for a device, or else for its scarcest counted resource.
    const resource_need* scarcest = nullptr;
    for (const resource_need& need : way.needs) {
      const auto rank = [&](const resource_need& one) {
        return std::tuple(one.kind == resource_kind::cores, one.name != way.device,
                          one.capacity / std::max<std::size_t>(one.amount, 1));
      };
      if (need.amount != 0 && (scarcest == nullptr || rank(need) < rank(*scarcest)))
        scarcest = &need;
    }
    if (scarcest == nullptr) continue;
    if (scarcest->kind != resource_kind::cores) {
      const auto known = std::ranges::find(places, scarcest->name, &place::name);
      each.at = known != places.end() ? &*known : &places.emplace_back();
      if (known == places.end()) each.at->on_device = device_named(scarcest->name);
      each.at->name = scarcest->name;
      each.at->slots = std::min(scarcest->capacity, most_slots);
    }
    each.width = std::max(static_cast<double>(scarcest->most * each.at->slots) /
                              static_cast<double>(scarcest->capacity),
                          1.0);
  }
}

place& placement::assign(task_node* task, double now) {
  choice* best = nullptr;
  double earliest = INFINITY;
  task->is_trial = false;
  for (choice& each : task->choices) {
    const option& way = each.way;
    each.seconds = way.transfer.count() +
                   (is_planned(way) ? way.estimate->count()
                                    : each.seen->predict(task->metric).value_or(INFINITY));
    if (each.busy || task->is_trial) continue;
    if (best == nullptr) best = &each;
    if (task->choices.size() == 1) break;
    if (!is_planned(way) && !each.seen->being_tried && each.seen->is_untried()) {
      task->is_trial = each.seen->being_tried = true;
      best = &each;
      continue;
    }
    // Behind a long queue, what counts is how much a wide variant keeps others waiting.
    const double delay = each.at->delay(now);
    const double end = delay + (delay > each.seconds ? load_of(each) : each.seconds);
    if (end < earliest) {
      earliest = end;
      best = &each;
    }
  }
  task->chosen = nullptr;
  task->load = 0;
  if (best != nullptr) set_choice(*task, *best);
  place& at = best != nullptr ? *best->at : places.front();
  flexible_ += task->choices.size() > 1 ? 1U : 0U;
  // The tasks of tasks go depth first, so that few are open at a time.
  const bool jumps = task->is_trial || task->parent != nullptr;
  if (!jumps && task->choices.size() > 1) exchange(task, now);
  const bool is_last =
      at.queue.empty() || at.queue.back()->priority > task->priority - (jumps ? 0L : 1L);
  at.queue.insert(
      is_last ? at.queue.end()
              : std::ranges::partition_point(at.queue,
                                             [&](const task_node* each) {
                                               return jumps ? each->priority > task->priority
                                                            : each->priority >= task->priority;
                                             }),
      task);
  at.publish();
  return at;
}

// Ending first is each task's own interest: with long queues, it lets one that gains little from a
// device crowd out one that gains much. So a newcomer may trade places with a task in another
// queue, if each is better suited to the other's. A few are sampled, which keeps this constant in
// time.
void placement::exchange(task_node*& newcomer, double now) {
  constexpr int samples = 12;
  constexpr double least_gain = 1.2;
  constexpr double slack = 1.05;
  place& here = *newcomer->chosen->at;
  struct trade {
    task_node** partner = nullptr;
    choice* ours = nullptr;
    choice* theirs = nullptr;
    double gain = least_gain;
  } best;
  for (choice& ours : newcomer->choices) {
    place& there = *ours.at;
    if (&there == &here || there.queue.empty() || choice_at(*newcomer, there) != &ours) continue;
    const double delay_here = here.delay(now);
    const double delay_there = there.delay(now);
    for (int i = 0; i < samples; ++i) {
      task_node*& partner = there.queue[random_() % there.queue.size()];
      choice* theirs = partner->chosen == nullptr || partner->priority != newcomer->priority ||
                               partner->is_trial || partner->is_staged ||
                               std::isinf(partner->chosen->seconds)
                           ? nullptr
                           : choice_at(*partner, here);
      if (theirs == nullptr) continue;
      const double gain = (newcomer->load / load_of(ours)) * (partner->load / load_of(*theirs));
      const double last_end = std::max(
          delay_here + ((load_of(*theirs) - newcomer->load) / static_cast<double>(here.slots)),
          delay_there + ((load_of(ours) - partner->load) / static_cast<double>(there.slots)));
      if (gain > best.gain && last_end <= slack * std::max(delay_here, delay_there))
        best = {&partner, &ours, theirs, gain};
    }
  }
  if (best.partner == nullptr) return;
  here.queued -= newcomer->load;
  best.ours->at->queued -= (*best.partner)->load;
  set_choice(*newcomer, *best.ours);
  set_choice(**best.partner, *best.theirs);
  std::swap(newcomer, *best.partner);
}

task_node* placement::take(place& from, std::size_t position) {
  task_node* const task = from.queue[position];
  from.queue.erase(from.queue.begin() + static_cast<std::ptrdiff_t>(position));
  from.queued = from.queue.empty() ? 0 : from.queued - task->load;
  from.publish();
  flexible_ -= task->choices.size() > 1 ? 1U : 0U;
  return task;
}

void placement::learn(task_node& task, std::optional<double> seconds) {
  if (task.chosen == nullptr) return;
  const choice& ran = *task.chosen;
  if (std::exchange(task.is_trial, false)) ran.seen->being_tried = false;
  if (!seconds || is_planned(ran.way)) return;
  ran.seen->note_run(*seconds);
  constexpr double negligible = 20e-6;
  outdated_ = outdated_ || std::abs(*seconds - ran.seconds) > negligible + (0.3 * *seconds);
}

void placement::rebalance(double (*clock)()) {
  const double start = clock();
  task_list waiting;
  for (place& each : places) {
    while (!each.queue.empty()) {
      learn(*waiting.emplace_back(take(each)), std::nullopt);
    }
  }
  std::ranges::sort(waiting, {}, [](const task_node* each) { return each->number; });
  for (task_node* each : waiting) assign(each, start);
  outdated_ = false;
  // So it takes a tenth of one thread's time at most, however long the queues are.
  const double end = clock();
  next_rebalance_ = end + (10 * (end - start));
}

}  // namespace ec::detail::scheduling
