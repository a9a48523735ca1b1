#include "workloads/cluster/platform_set.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/cancellation.hpp"
#include "base/thread.hpp"

namespace ec::detail::workloads {
namespace {

using ec::work::platform;
using duration = std::chrono::duration<double>;

/// A rank is dismissed with this tag. Its platforms have those that follow.
constexpr int dismissal = 0;
int tag_of(const platform_set::member& one) { return dismissal + 1 + one.index; }

/// In seconds: what a thread that is in no call gets to end in.
constexpr double moment = 0.25;

struct introduction {
  std::string workload;
  std::vector<platform_set::member> members;
  /// All ranks must know of it, or they would wait for this one.
  std::string complaint;
};

introduction introduce(const std::string& workload, const ranks& all,
                       const std::vector<platform>& own) {
  introduction made{workload, {}, {}};
  const std::string where = host_name() + (all.size() > 1 ? fmt::format("[{}]", all.rank()) : "");
  for (const platform& each : own) {
    platform_set::member one{
        where + "/" + each.name, {}, all.rank(), static_cast<int>(made.members.size())};
    for (const auto& [name, read] : each.meters) one.meters.push_back(name);
    try {
      const resource_limit trial(each.resources);
    } catch (const std::invalid_argument& failure) {
      made.complaint = fmt::format("platform {}: {}", one.name, failure.what());
    }
    if (std::ranges::count(own, each.name, &platform::name) > 1)
      made.complaint = "two platforms are named " + one.name;
    made.members.push_back(std::move(one));
  }
  return made;
}

}  // namespace

std::string host_name() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

struct platform_set::shared {
  struct seat {
    std::optional<share_request> next;
    bool is_wanted = false;
    bool has_thread = false;
    std::atomic<bool> stops = false;
    std::condition_variable changed;
  };

  [[nodiscard]] bool is_here(const member& one) const { return !link || one.rank == link->rank; }

  [[nodiscard]] const platform& own_at(std::size_t at) const {
    return own[static_cast<std::size_t>(members[at].index)];
  }

  void confine(std::size_t at, std::optional<resource_limit>& limit) const {
    if (!limit && is_here(members[at])) limit.emplace(own_at(at).resources);
  }

  /// Runs the share, or has another rank run it, and posts the outcome.
  void run(std::size_t at, const share_request& share, std::optional<resource_limit>& limit) {
    const member& on = members[at];
    arrival made{at, {}, {}};
    try {
      confine(at, limit);
      if (!is_here(on)) link->send(on.rank, tag_of(on), packed(share));
      made.outcome = is_here(on) ? run_share(kind, own_at(at), share, seats[at].stops)
                                 : unpacked<share_outcome>(link->receive(on.rank, tag_of(on)));
    } catch (...) {
      made.failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex);
    arrivals.push_back(std::move(made));
    changed.notify_all();
  }

  /// A platform's thread on the first rank.
  void drive(std::size_t at) {
    std::optional<resource_limit> limit;
    seat& own_seat = seats[at];
    for (std::unique_lock lock(mutex);; lock.lock()) {
      own_seat.changed.wait(lock, [&] { return own_seat.next || !own_seat.is_wanted; });
      if (!own_seat.next) return;
      const share_request share = *std::exchange(own_seat.next, std::nullopt);
      lock.unlock();
      run(at, share, limit);
    }
  }

  /// A platform's thread on any other. It ends when the link is closed.
  void obey(std::size_t at) try {
    std::optional<resource_limit> limit;
    confine(at, limit);
    for (const int tag = tag_of(members[at]);;) {
      const auto share = unpacked<share_request>(link->receive(0, tag));
      link->send(0, tag, packed(run_share(kind, own_at(at), share, seats[at].stops)));
    }
  } catch (...) {
    const std::scoped_lock lock(mutex);
    arrivals.push_back({at, {}, std::current_exception()});
    link->close();
  }

  static std::thread launch(const std::shared_ptr<shared>& all, std::size_t at,
                            void (shared::*body)(std::size_t)) {
    const auto note = [all, at](bool has_thread) {
      const std::scoped_lock lock(all->mutex);
      all->seats[at].has_thread = all->seats[at].is_wanted = has_thread;
      all->changed.notify_all();
    };
    note(true);
    std::thread made = start_thread([=] { ((*all).*body)(at), note(false); });
    if (!made.joinable()) note(false);
    return made;
  }

  void release(std::size_t at) {
    const std::scoped_lock lock(mutex);
    seats[at].is_wanted = false;
    seats[at].changed.notify_one();
  }

  packed_workload kind;
  std::vector<platform> own;
  std::shared_ptr<channel> link;
  std::vector<member> members;

  std::mutex mutex;
  std::vector<seat> seats;
  std::deque<arrival> arrivals;
  std::condition_variable changed;
};

platform_set::platform_set(packed_workload given, const ranks& all, std::vector<platform> own)
    : shared_(std::make_shared<shared>()) {
  shared_->kind = std::move(given);
  shared_->own = std::move(own);
  if (all.size() > 1) shared_->link = all.link().for_threads();
  const auto everyone = all.all_gather(introduce(kind().name, all, shared_->own));
  for (const auto& [workload, theirs, complaint] : everyone) {
    if (!complaint.empty()) throw std::invalid_argument(complaint);
    if (workload != everyone[0].workload) {
      throw std::invalid_argument(fmt::format("the ranks have different workloads: '{}' and '{}'",
                                              everyone[0].workload, workload));
    }
    shared_->members.insert(members().end(), theirs.begin(), theirs.end());
  }
  if (members().empty()) throw std::invalid_argument("a cluster needs a platform");
  shared_->seats = std::vector<shared::seat>(members().size());
  threads_.resize(members().size());
  is_busy_.resize(members().size());
}

platform_set::~platform_set() {
  if (!leads()) return;
  const uncancellable until_dismissed;
  while (std::ranges::count(is_busy_, true) > 0 && wait(waits_until_ - now())) {
  }
  rest();
  if (const auto& link = shared_->link) {
    for (std::size_t rank = 1; rank < link->size; ++rank) link->send(rank, dismissal, {});
    link->close();
  }
  let_go(now() + moment);
}

const packed_workload& platform_set::kind() const { return shared_->kind; }
bool platform_set::leads() const { return !shared_->link || shared_->link->rank == 0; }
const std::vector<platform_set::member>& platform_set::members() const { return shared_->members; }

void platform_set::serve() {
  if (std::exchange(has_served_, true)) return;
  const uncancellable until_dismissed;
  std::exception_ptr failure;
  try {
    for (std::size_t at = 0; at < members().size(); ++at) {
      if (!shared_->is_here(members()[at])) continue;
      threads_[at] = shared::launch(shared_, at, &shared::obey);
      if (!threads_[at].joinable()) throw error("this needs threads, and no more can be started");
    }
    shared_->link->receive(0, dismissal);
  } catch (...) {
    // If a platform has closed the link, it has said why.
    const std::optional<arrival> first = wait(0);
    failure = first ? first->failure : std::current_exception();
  }
  shared_->link->close();
  let_go(now() + moment);
  if (failure) std::rethrow_exception(failure);
}

void platform_set::start(std::size_t platform, share_request share) {
  shared::seat& seat = shared_->seats[platform];
  is_busy_[platform] = true;
  seat.stops = false;
  if (!threads_[platform].joinable())
    threads_[platform] = shared::launch(shared_, platform, &shared::drive);
  if (!threads_[platform].joinable()) {
    std::optional<resource_limit> limit;
    shared_->run(platform, share, limit);
    return;
  }
  const std::scoped_lock lock(shared_->mutex);
  seat.next = std::move(share);
  seat.changed.notify_one();
}

std::optional<platform_set::arrival> platform_set::wait(double seconds) {
  std::unique_lock lock(shared_->mutex);
  auto& arrivals = shared_->arrivals;
  if (!shared_->changed.wait_for(lock, duration(seconds), [&] { return !arrivals.empty(); }))
    return std::nullopt;
  arrival first = std::move(arrivals.front());
  arrivals.pop_front();
  is_busy_[first.platform] = false;
  return first;
}

void platform_set::forsake(std::size_t platform, double seconds) {
  shared_->seats[platform].stops = true;
  waits_until_ = std::max(waits_until_, now() + seconds);
}

void platform_set::rest() {
  for (std::size_t at = 0; at < threads_.size(); ++at) {
    if (is_busy_[at] || !threads_[at].joinable()) continue;
    shared_->release(at);
    threads_[at].join();
  }
}

void platform_set::let_go(double deadline) {
  for (std::size_t at = 0; at < threads_.size(); ++at) {
    shared_->seats[at].stops = true;
    shared_->release(at);
  }
  for (std::size_t at = 0; at < threads_.size(); ++at) {
    if (!threads_[at].joinable()) continue;
    std::unique_lock lock(shared_->mutex);
    const bool has_ended = shared_->changed.wait_for(
        lock, duration(deadline - now()), [&] { return !shared_->seats[at].has_thread; });
    lock.unlock();
    has_ended ? threads_[at].join() : threads_[at].detach();
  }
}

}  // namespace ec::detail::workloads
