// Sleeping until a reservation that has failed might succeed.
#pragma once

#include <chrono>
#include <cstdint>
#include <ec/detail/api.hpp>

namespace ec {

/// Notices every lease or reservation that ends, and every change of a capacity or a setting, from
/// when it is made. So make it before trying:
///
///     ec::resource_watch watch;
///     while (!(reserved = call.reserve(option))) watch.wait();
///
/// While there is one, ending a lease costs a little more.
class EC_API resource_watch {
 public:
  resource_watch();
  resource_watch(const resource_watch&) = delete;
  resource_watch& operator=(const resource_watch&) = delete;
  ~resource_watch();

  /// Returns once something has happened since this was made, or last returned.
  void wait();
  /// False if nothing has by then.
  bool wait_for(std::chrono::duration<double> timeout);

  /// Counts as something happening, for all watches: for news of your own, such as more work.
  static void wake_all();

 private:
  std::uint32_t seen_;
};

}  // namespace ec
