#include "dispatch/live_routes.hpp"

#include <cmath>
#include <ec/detail/planning.hpp>

namespace ec::detail {
namespace {

constexpr std::uint64_t empty_route[] = {0};

route lasting_route(const std::vector<candidate>& order) {
  const std::vector<std::uint64_t> sets = route_for(order);
  auto* const kept = new std::uint64_t[sets.size()];
  std::ranges::copy(sets, kept);
  return kept;
}

template <class T>
void store(T& into, std::type_identity_t<T> value) {
  std::atomic_ref(into).store(value, std::memory_order_release);
}

}  // namespace

live_routes::live_routes(const ranking& of, std::size_t most_keys)
    : tables_(most_keys + 1, {most_keys != 0 ? NAN : 0.0, {}}), usual_(lasting_route(of.usual)) {
  routes_.fill(empty_route);
  key_offsets_.fill(static_cast<std::uint32_t>(most_keys * sizeof(route_table)));
  published_ = {.tables = std::span(tables_).first(std::max<std::size_t>(most_keys, 1)),
                .routes = routes_,
                .known = 1,
                .unplanned = empty_route,
                .key_offsets = key_offsets_.data()};
}

std::uint8_t live_routes::number_of(const std::vector<candidate>& order, std::size_t spare) {
  std::size_t number = 1;
  while (number < published_.known && *orders_[number] != order) ++number;
  if (number == published_.known) {
    if (number + spare >= most_orders) return none;
    store(routes_[number], lasting_route(order));
    orders_[number] = new std::vector<candidate>(order);
    ++published_.known;
  }
  return static_cast<std::uint8_t>(number);
}

void live_routes::add_key(std::size_t table, double key) {
  if (tables_.size() == 1) return;
  store(tables_[table].key, key);
  if (key >= 0 && key < small_keys && key == std::floor(key))
    store(key_offsets_[static_cast<std::size_t>(key)],
          static_cast<std::uint32_t>(table * sizeof(route_table)));
  if (table + 1 == published_.tables.size()) store(published_.unplanned, usual_);
}

void live_routes::set(std::size_t table, unsigned first_bucket, unsigned buckets,
                      std::uint8_t number) {
  for (std::uint8_t& each : std::span(tables_[table].route_of).subspan(first_bucket, buckets))
    store(each, number);
}

void live_routes::publish(const bundle_record& to) const {
  // Without a metric the wrapper has no routes, but one set will do.
  if (to.planning != nullptr && to.planning->metric.value != nullptr)
    return to.publish(0, &published_);
  to.publish(tables_.size() == 1 ? *published_.find(0, 0) : 0, nullptr);
}

}  // namespace ec::detail
