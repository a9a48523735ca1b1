// `bundle::prepare`: choosing now, and building and uploading on a thread of its own.
#include <sched.h>

#include <ec/introspect.hpp>

#include "base/lazy.hpp"
#include "base/openmp.hpp"
#include "base/thread.hpp"
#include "base/wait.hpp"
#include "dispatch/judge.hpp"
#include "resources/cores/topology.hpp"
#include "resources/devices/buffer_state.hpp"
#include "resources/devices/pending.hpp"
#include "resources/devices/state.hpp"
#include "resources/devices/warmup.hpp"

namespace ec {

struct detail::background_task {
  /// Becomes 1.
  futex_word ended{0};
  /// A forked child has the task, but not its thread.
  decltype(forks_so_far()) forks = forks_so_far();
  bool has_thread = false;

  [[nodiscard]] bool running() const { return forks == forks_so_far() && (ended & 1U) == 0; }
  void wait() {
    if (running()) await(ended, [](std::uint32_t word) { return word == 1; });
  }
  void end() {
    if ((ended.exchange(1) & sleeper_bit) != 0) futex_wake(&ended);
  }
};

namespace {

using detail::background_task;

/// Held while preparing, so that `fork` does not happen while a buffer is locked.
constinit std::mutex preparing;
const detail::fork_handlers waiting([] { preparing.lock(); }, [] { preparing.unlock(); },
                                    [] { preparing.unlock(); });

/// A thread waits for its preparations when it ends. For the one that calls `exit` that comes
/// before any static destructor, and so before a driver's compiler is torn down under them.
struct started_here {
  std::vector<std::shared_ptr<background_task>> tasks;

  ~started_here() {
    for (const auto& task : tasks) task->wait();
  }
};

struct preparation_work {
  std::vector<std::pair<device*, device_need>> devices;
  std::vector<std::pair<std::shared_ptr<detail::buffer_state>, detail::buffer_range>> buffers;
  std::string source_file;
  bool starts_drivers = false;
  /// Set if the cores are to be found, from this one.
  std::optional<int> finder;

  void add_devices(const detail::lease& held, const variant& chosen) {
    for (const auto* use = held.devices; use != nullptr; use = use->next_device)
      devices.emplace_back(use->target, use->wanted);
    source_file = chosen.location().file;
  }

  void run() const {
    if (finder) {
      detail::own_thread::pin(*finder);
      (void)detail::machine();
    }
    for (detail::kind_state* kind :
         starts_drivers ? detail::all_kinds() : decltype(detail::all_kinds())())
      (void)kind->obstacle();
    for (const auto& [target, wanted] : devices) {
      try {
        const detail::visit_device visiting(*target);
        target->prepare(wanted, source_file);
        // With several devices, there is no telling which gets what.
        if (devices.size() > 1) continue;
        for (const auto& [owner, range] : buffers) detail::upload_ahead(range, *target);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the call will meet it too.
      }
    }
  }
};

std::shared_ptr<background_task> start(preparation_work work) {
  thread_local started_here started;
  std::erase_if(started.tasks, [](const auto& task) { return !task->running(); });
  auto task = std::make_shared<background_task>();
  task->has_thread = detail::start_background_thread([work = std::move(work), task]() mutable {
    {
      const std::scoped_lock lock(preparing);
      work.run();
      work = {};  // It may be a buffer's last owner.
    }
    task->end();
  });
  if (!task->has_thread) task->end();  // The call does the work itself.
  return started.tasks.emplace_back(std::move(task));
}

/// Compiles each generator that a call would reach, if need be because all cores are busy.
void compile_generators(detail::bundle_state& bundle, detail::arguments args) {
  for (const detail::candidate& tried : detail::call_order(current_ranking(bundle), args)) {
    detail::dry_lease asking;
    const auto judged = judge(tried, args, asking.held, nullptr, detail::urgency::demand);
    if (judged.result == outcome::applicable && asking.held.cores == nullptr) return;
  }
}

}  // namespace

bool detail::device_warmup::advance(const candidate& step, arguments args) {
  preparation_work work;
  if (task_ == nullptr) {
    work.starts_drivers = true;
  } else if (task_->running() || is_building_) {
    return !task_->running();
  } else {
    dry_lease asking;
    if (judge(step, args, asking.held).result != outcome::applicable) return false;
    work.add_devices(asking.held, variant(*step.variant));
    is_building_ = true;
  }
  task_ = start(std::move(work));
  if (!task_->has_thread) *this = {};
  return false;
}

bool detail::are_cores_found() { return lazy_instance<topology> != nullptr; }

void detail::find_cores_in_background() {
  preparation_work work;
  // A new thread would take turns on its starter's core for some milliseconds.
  lazy<openmp>();
  {
    const std::scoped_lock lock(runtime_mutex());
    const core_mask& allowed = process_affinity();
    for (int core = 0, own = sched_getcpu(); !work.finder && std::cmp_less(core, allowed.size());
         ++core) {
      if (core != own && allowed[static_cast<std::size_t>(core)]) work.finder = core;
    }
  }
  if (work.finder) start(std::move(work));
}

void preparation::wait() const {
  if (task_ != nullptr) task_->wait();
}

preparation any_bundle::prepare_for(detail::arguments args,
                                    std::span<const detail::buffer_range> buffers) const {
  compile_generators(state(), args);
  preparation_work work;
  std::optional<variant> chosen;
  {
    detail::dry_lease asking;
    chosen = select_into(args, asking.held);
    work.add_devices(asking.held, *chosen);
  }
  if (work.devices.empty()) return {*chosen, nullptr};
  for (const detail::buffer_range& range : buffers) {
    if (range.bytes == 0) continue;
    detail::await_tasks(range, detail::access::in);
    // One that was never written is surely an output.
    if (!is_blank(*range.state)) work.buffers.emplace_back(keep_alive(*range.state), range);
  }
  return {*chosen, start(std::move(work))};
}

}  // namespace ec
