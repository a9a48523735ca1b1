#include "scheduling/buffer_waits.hpp"

#include <sys/prctl.h>

#include "base/lazy.hpp"
#include "resources/devices/pending.hpp"

namespace ec::detail::scheduling {
namespace {

/// Guarded by the runtime's lock. Each pointer's count is of those who are asking its pool.
struct pool_list {
  std::map<const task_pool*, std::shared_ptr<task_pool>> pools;
  task_source source{};
};

/// One that a variant starts, for OpenMP say, works for its task and must not wait for it. All that
/// tells is the name that it inherits.
bool is_started_by_a_task() {
  std::array<char, 16> name{};
  return gettid() != getpid() && prctl(PR_GET_NAME, name.data()) == 0 &&
         std::string_view(name.data()) == "ecbundle";
}

void await_users(const void* first, std::size_t bytes, access use) {
  const region wanted = region::at(first, bytes);
  const running_task* const in = running_task::current();
  if (in != nullptr) {
    // It has waited for all others before it began.
    if (in->task != nullptr && in->task->extras != nullptr)
      in->pool.wait_for_users(wanted, use, in->task);
    if (!in->has_made_scheduler) return;
  }
  // One at a time, since a scheduler cannot end while it is being asked.
  for (const task_pool* last = nullptr;;) {
    std::unique_lock lock(runtime_mutex());
    const auto& pools = lazy<pool_list>().pools;
    const auto next = pools.upper_bound(last);
    if (next == pools.end()) return;
    const std::shared_ptr<task_pool> asked = next->second;
    lock.unlock();
    last = asked.get();
    if (asked->forks == forks_so_far() &&
        (in != nullptr ? asked->made_in == in : !is_started_by_a_task()))
      asked->wait_for_users(wanted, use, nullptr);
  }
}

}  // namespace

void list_for_buffers(task_pool& pool) {
  auto& list = lazy<pool_list>();
  const std::scoped_lock lock(runtime_mutex());
  if (list.source.await == nullptr) list.source.await = await_users, list_task_source(list.source);
  list.pools[&pool] = {&pool, [](task_pool* /*not_ours*/) {}};
}

void unlist_for_buffers(task_pool& pool) {
  std::unique_lock lock(runtime_mutex());
  const std::weak_ptr<task_pool> asked = lazy<pool_list>().pools.extract(&pool).mapped();
  lock.unlock();
  while (asked.lock() != nullptr) std::this_thread::yield();
}

}  // namespace ec::detail::scheduling
