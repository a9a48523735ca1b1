#include "resources/pool.hpp"

#include <pthread.h>

#include <algorithm>

#include "dispatch/environment.hpp"
#include "dispatch/typos.hpp"

namespace ec::detail {
namespace {

/// A hash table whose chains only grow, so that leasing needs no lock.
constinit std::array<std::atomic<pool*>, 64> buckets{};

std::atomic<pool*>& bucket(std::uint32_t hash) { return buckets[hash % buckets.size()]; }

/// Names are short enough that a loop beats a call to memcmp.
bool same(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) return false;
  }
  return true;
}

pool* find(std::string_view name, std::uint32_t hash) {
  pool* at = bucket(hash).load(std::memory_order_acquire);
  while (at != nullptr && !same(at->name, name)) at = at->next;
  return at;
}

/// The other threads are gone, and their leases with them. This thread's become empty, so that
/// ending them gives nothing back.
void free_all_in_child() {
  for (const auto& head : buckets) {
    for (pool* at = head.load(); at != nullptr; at = at->next) at->count.used.store(0);
  }
  for (frame* at = current_frame; at != nullptr; at = at->parent) {
    for (share& part : at->shares) part.held = part.lent = 0;
  }
}

[[gnu::cold, gnu::noinline]] bool refuse(const pool* source, lease& into) {
  return into.refuse([&] { return source != nullptr ? refusal(*source, into) : refusal({}, into); });
}

}  // namespace

void pool::update() { count.capacity.store(hidden || !withdrawn.empty() ? 0 : capacity.value_or(0)); }

pool& pool_named(std::string_view name) {
  const std::scoped_lock lock(runtime_mutex());
  const std::uint32_t hash = name_hash(name);
  if (pool* known = find(name, hash)) return *known;

  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, free_all_in_child);
  auto* added = new pool;
  added->name = name;
  added->hidden = environment().hides_resource(name);
  added->next = bucket(hash).load();
  declare_resource_name(added->name);
  bucket(hash).store(added);
  return *added;
}

std::vector<pool*> all_pools() {
  std::vector<pool*> pools;
  for (const auto& head : buckets) {
    for (pool* at = head.load(); at != nullptr; at = at->next) pools.push_back(at);
  }
  std::ranges::sort(pools, {}, &pool::name);
  return pools;
}

std::string refusal(const pool& source, const lease& into) {
  const std::scoped_lock lock(runtime_mutex());
  if (!source.capacity) return "not declared by ec::define_resource";
  if (source.hidden) return "hidden by EC_DISABLE";
  if (!source.withdrawn.empty()) return source.withdrawn;
  share* enclosing = nullptr;
  if (into.parent != nullptr && !lease::find_share(*into.parent, source.count, enclosing)) {
    return "outside this scope's limit";
  }
  const std::size_t free = *source.capacity - std::min(*source.capacity, source.count.used.load());
  std::string text = std::to_string(free) + " free of " + std::to_string(*source.capacity);
  for (; enclosing != nullptr; enclosing = enclosing->enclosing) {
    if (enclosing->ceiling != all) {
      return text + ", and this scope's limit is " + std::to_string(enclosing->ceiling);
    }
  }
  return text;
}

}  // namespace ec::detail

namespace ec {

bool counted_need::acquire(detail::lease& into) const {
  detail::pool* source = detail::find(name_, hash_);
  return (source != nullptr && into.take(source->count, amount_)) || detail::refuse(source, into);
}

void define_resource(std::string_view name, std::size_t capacity) {
  const std::scoped_lock lock(detail::runtime_mutex());
  detail::pool& declared = detail::pool_named(name);
  declared.capacity = capacity;
  declared.update();
}

}  // namespace ec
