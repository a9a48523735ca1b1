#include "resources/devices/pending.hpp"

#include <atomic>

namespace ec::detail {
namespace {

constinit std::atomic<const task_source*> sources{nullptr};

}  // namespace

void list_task_source(task_source& source) {
  while (!sources.compare_exchange_weak(source.next, &source)) continue;
}

void await_tasks(const buffer_range& range, access use) {
  for (const task_source* each = sources.load(); each != nullptr; each = each->next)
    each->await(host_address(range), range.bytes, use);
}

}  // namespace ec::detail
