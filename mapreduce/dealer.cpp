#include "mapreduce/dealer.hpp"

#include <algorithm>

#include "base/clock.hpp"

namespace ec::detail::mapreduce {

dealer::dealer(std::size_t elements, std::size_t grain, const std::vector<double>& speeds)
    : elements_(elements), grain_(grain), open_{{0, elements}}, left_(elements) {
  for (const double each : speeds) processors_.push_back({each});
}

void dealer::note_done(processor& own, double time) {
  const double seconds = std::max(time - own.started, 1e-9);
  const std::size_t count = own.held->count;
  // A short range shows mostly a fixed cost.
  if (2 * count >= own.longest) own.speed = static_cast<double>(count) / seconds;
  own.longest = std::max(own.longest, count);
  own.quickest = own.ranges++ == 0 ? seconds : std::min(own.quickest, seconds);
  own.held.reset();
}

std::size_t dealer::share_for(const processor& own, double time) const {
  // A trial, small enough that a very slow processor delays the end but little.
  if (own.speed == 0) return std::max(elements_ / 128 / processors_.size(), grain_);
  double speed = 0;
  auto work = static_cast<double>(left_);
  bool are_all_known = true;
  for (const processor& each : processors_) {
    if (each.is_out) continue;
    speed += each.speed;
    are_all_known = are_all_known && each.speed != 0;
    if (each.held)
      work += std::max(static_cast<double>(each.held->count) - (each.speed * (time - each.started)),
                       0.0);
  }
  // If all were kept busy, they would end after so long.
  const double seconds = work / speed;
  const bool is_first = &own == processors_.data();
  if (!is_first && own.ranges > 1 && seconds < own.quickest / 4) return 0;
  // Half of its share at a time, since speeds are not known well; and the rest once that is little.
  const double share = own.speed * seconds;
  const bool is_last = are_all_known && seconds * speed < static_cast<double>(elements_) / 8;
  const auto wanted = static_cast<std::size_t>(is_last ? share : share / 2);
  if (wanted < grain_ / 2 && !is_first) return 0;
  // While another's trial goes on, it must leave something.
  return std::max(
      are_all_known ? wanted : std::min(wanted, 2 * std::max(own.longest, elements_ / 128)),
      grain_);
}

std::optional<dealer::range> dealer::next(std::size_t who) {
  std::unique_lock lock(mutex_);
  processor& own = processors_[who];
  if (own.held) note_done(own, now());
  changed_.notify_all();
  if (who == 0) {
    changed_.wait(lock, [&] {
      return left_ != 0 || std::ranges::none_of(processors_, [](const processor& each) {
               return each.held.has_value();
             });
    });
  }
  own.started = now();
  std::size_t count = left_ != 0 ? share_for(own, own.started) : 0;
  if (count == 0) return own.is_out = true, std::nullopt;
  range& from = open_.back();
  count = (count + grain_ - 1) / grain_ * grain_;
  if (count + grain_ > from.count) count = from.count;
  own.held = {from.first, count};
  from = {from.first + count, from.count - count};
  if (from.count == 0) open_.pop_back();
  left_ -= count;
  return own.held;
}

void dealer::withdraw(std::size_t who) {
  const std::scoped_lock lock(mutex_);
  processor& own = processors_[who];
  own.is_out = true;
  if (own.held && !processors_.front().is_out) open_.push_back(*own.held), left_ += own.held->count;
  own.held.reset();
  changed_.notify_all();
}

void dealer::stop() {
  const std::scoped_lock lock(mutex_);
  left_ = 0;
  for (processor& each : processors_) each.is_out = true, each.held.reset();
  changed_.notify_all();
}

double dealer::speed_of(std::size_t who) {
  const std::scoped_lock lock(mutex_);
  return processors_[who].speed;
}

}  // namespace ec::detail::mapreduce
