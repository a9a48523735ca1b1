#include <algorithm>
#include <ec/detail/mapreduce/everywhere.hpp>
#include <ec/detail/mapreduce/pack.hpp>
#include <ec/detail/once.hpp>
#include <map>

#include "base/float_mode.hpp"
#include "base/runtime_lock.hpp"
#include "base/thread.hpp"
#include "dispatch/judge.hpp"
#include "mapreduce/dealer.hpp"
#include "resources/devices/state.hpp"

namespace ec::detail::mapreduce {

/// Guarded by the runtime's lock.
class speed_memory : public std::map<std::string, double> {};

namespace {

struct helper {
  mr::language kind;
  device_need need;
  lease_bounds which;
};

bool take(const helper& wanted, lease& into) {
  into.bounds = &wanted.which;
  return detail::acquire(wanted.need, into);
}

/// The devices that are free now. A GPU that both back ends have counts once.
std::vector<helper> free_devices(bool uses_doubles) {
  std::vector<helper> found;
  std::vector<std::string> addresses;
  for (const mr::language kind : {mr::language::cuda, mr::language::opencl}) {
    const auto clause = device_for(kind, 0, uses_doubles);
    if (!clause.obstacle.empty() || !clause.wanted->kind->state().obstacle().empty()) continue;
    for (const device* each : clause.wanted->kind->devices()) {
      const helper one{
          kind, *clause.wanted, {.device = each->name(), .model = each->description().model}};
      const std::string& address = each->description().pci_address;
      if (dry_lease asking; !take(one, asking.held)) continue;
      if (!address.empty() && std::ranges::count(addresses, address) != 0) continue;
      addresses.push_back(address);
      found.push_back(one);
    }
  }
  return found;
}

class shared_work {
 public:
  shared_work(std::size_t elements, const std::vector<double>& speeds, divided_call::maker make)
      : ranges(elements, pack_size, speeds), make_(make) {}

  /// What a device cannot do, the others will.
  void serve(std::size_t who, function_ref<void(divided_call::part&)> run) {
    try {
      while (const auto own = ranges.next(who)) {
        auto made = make_(own->first, own->count);
        run(*made);
        const std::scoped_lock lock(mutex_);
        done_[own->first] = std::move(made);
      }
    } catch (const declined&) {
      who != 0 ? ranges.withdraw(who) : fail();
    } catch (...) {
      fail();
    }
  }

  std::unique_ptr<divided_call::part> result() {
    if (failure_ != nullptr) std::rethrow_exception(failure_);
    auto all = std::move(done_.extract(0).mapped());
    for (const auto& [first, later] : done_) all->absorb(*later, first);
    return all;
  }

  dealer ranges;

 private:
  void fail() {
    ranges.stop();
    const std::scoped_lock lock(mutex_);
    keep_exception([&](std::exception_ptr caught) { failure_ = std::move(caught); });
  }

  divided_call::maker make_;
  std::mutex mutex_;
  std::map<std::size_t, std::unique_ptr<divided_call::part>> done_;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<divided_call::part> divided_call::run(std::atomic<speed_memory*>& speeds,
                                                      std::size_t elements, bool uses_doubles,
                                                      context& cores, maker make) {
  const uncancellable until_joined;
  const std::vector<helper> devices = free_devices(uses_doubles);
  std::vector<std::string> names{std::to_string(cores.cores()) + " cores"};
  for (const helper& each : devices) names.push_back(each.which.device);
  speed_memory& known =
      speeds != nullptr ? *speeds : make_first(speeds, [] { return speed_memory(); });
  std::vector<double> expected;
  for (const std::scoped_lock lock(runtime_mutex()); const std::string& each : names)
    expected.push_back(known[each]);

  shared_work work(elements, expected, make);
  // Such a thread mostly waits for its device, and so has no core.
  std::vector<std::thread> threads;
  threads.reserve(devices.size());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    threads.push_back(start_thread([&, i, callers = current_frame, mode = float_mode::of_thread()] {
      mode.adopt();
      const frame_guard within(*callers);
      lease held;
      if (!take(devices[i], held)) return work.ranges.withdraw(i + 1);
      context device(held);
      work.serve(i + 1, [&](part& own) { own.launch(devices[i].kind, device); });
    }));
    if (!threads.back().joinable()) work.ranges.withdraw(i + 1);
  }
  work.serve(0, [&](part& own) { own.compute(cores); });
  for (std::thread& each : threads) {
    if (each.joinable()) each.join();
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const double found = work.ranges.speed_of(i);
    const std::scoped_lock lock(runtime_mutex());
    known[names[i]] = found;
  }
  return work.result();
}

bool acquire(const everywhere_need& wanted, lease& into) {
  if (!wanted.obstacle.empty()) return refuse_lowering(wanted.obstacle, into);
  if (free_devices(wanted.uses_doubles).empty()) return refuse_lowering("no device is free", into);
  return detail::acquire(cores(1), into);
}

bool describe(const everywhere_need& wanted, need_listing& into) {
  return wanted.obstacle.empty() && !free_devices(wanted.uses_doubles).empty() &&
         detail::describe(cores(1), into);
}

}  // namespace ec::detail::mapreduce
