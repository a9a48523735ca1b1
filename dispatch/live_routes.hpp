// Routes that change while wrappers follow them, in memory that never grows. A wrapper reads them
// as it reads a plan's; and whatever it reads, old or new, leads to a variant that can run, or to
// the runtime.
#pragma once

#include <atomic>
#include <memory>

#include "dispatch/ranking.hpp"

namespace ec::detail {

class live_routes : immovable {
 public:
  /// Stands for no order. Its route is empty, and so leads to the runtime.
  static constexpr std::uint8_t none = 0;

  /// With no keys, it has one table.
  live_routes(const ranking& of, std::size_t most_keys);

  /// `none` if it is new, and there are no more than `spare` numbers left. Needs the runtime's
  /// lock, and then a new one must be published.
  std::uint8_t number_of(const std::vector<candidate>& order, std::size_t spare);
  [[nodiscard]] const std::vector<candidate>* order(std::uint8_t number) const {
    return orders_[number].load(std::memory_order_acquire);
  }

  /// The tables get their keys in turn. Once all have one, other keys take the usual order.
  void add_key(std::size_t table, double key);
  void set(std::size_t table, unsigned first_bucket, unsigned buckets, std::uint8_t number);

  /// Needs the runtime's lock.
  void publish(const bundle_record& to) const;

 private:
  static constexpr std::size_t most_orders = 256;

  std::array<std::atomic<const std::vector<candidate>*>, most_orders> orders_{};
  std::array<route, most_orders> routes_{};
  /// With keys, one more that stays empty.
  std::vector<route_table> tables_;
  std::array<std::uint32_t, small_keys + 1> key_offsets_{};
  route usual_;
  route_set published_;
};

}  // namespace ec::detail
