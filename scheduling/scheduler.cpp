#include <ec/scheduler.hpp>

#include "dispatch/registry.hpp"
#include "scheduling/buffer_waits.hpp"
#include "scheduling/task_pool.hpp"

namespace ec {

using detail::scheduling::task_pool;

scheduler::scheduler(const scheduler_options& options) : pool_(new task_pool(options)) {
  list_for_buffers(*pool_);
}

scheduler::~scheduler() {
  // Before the pool goes, since a task that is running may submit another.
  wait();
  unlist_for_buffers(*pool_);
  delete pool_.load();
}

task_pool& scheduler::pool() const {
  task_pool* known = pool_.load(std::memory_order_acquire);
  if (known->forks == detail::forks_so_far()) return *known;
  // The parent's threads have left that one half changed, so it is never touched again.
  auto fresh = std::make_unique<task_pool>(known->options);
  const std::scoped_lock lock(detail::runtime_mutex());
  if (!pool_.compare_exchange_strong(known, fresh.get())) return *known;
  list_for_buffers(*fresh);
  return *fresh.release();
}

task scheduler::add(bound_call call, std::span<const task> after, const task_options& options,
                    bool outlives_failure) {
  return pool().submit(std::move(call), after, options.priority, outlives_failure);
}
void scheduler::wait() { pool().wait_for_all(); }
void scheduler::cancel() { pool().cancel_all(); }
void scheduler::write_trace(const std::string& path) const { pool().write_trace(path); }

void task::wait() const { task_pool::wait_for(*this); }
bool task::cancel() const { return task_pool::cancel(*this); }

detail::bundle_state& detail::continuation_bundle() {
  static constexpr source_record source{{__FILE__, __LINE__}};
  static constexpr std::array<variant_record, 1> variants{{{.name = "then",
                                                            .qualified_name = "ec::scheduler::then",
                                                            .source = source,
                                                            .clauses = {},
                                                            .may_decline = false,
                                                            .indispensable = true,
                                                            .is_adapted = false,
                                                            .rank = 0,
                                                            .traits = nullptr,
                                                            .function = nullptr,
                                                            .planning = nullptr}}};
  static constinit bundle_record record{.abi = abi_version,
                                        .catches = true,
                                        .learns = false,
                                        .name = "ec::scheduler::then",
                                        .id = "ec::scheduler::then()",
                                        .signature = "void ()",
                                        .interface_of = "",
                                        .where = source.where,
                                        .metric = "",
                                        .entry = nullptr,
                                        .identity = []() -> const void* { return nullptr; },
                                        .variants = variants,
                                        .settings = {},
                                        .resources = {},
                                        .strategy = {},
                                        .layouts = {},
                                        .planning = nullptr,
                                        .publish = [](std::uint64_t, const route_set*) {}};
  return state_of(record);
}

}  // namespace ec
