// Every copy between the host and a device goes through here, and is counted.
#pragma once

#include <ec/device.hpp>

namespace ec::detail {

struct transfer {
  const device* with;
  bool is_upload;
  std::size_t bytes;
  /// By `now()`. A driver may go on with an upload after its end.
  double start;
  double end;
};

/// Has the calling thread's transfers added to `log`, or with null to none. Gives the one
/// before.
EC_API std::vector<transfer>* log_transfers_to(std::vector<transfer>* log);

void upload(device& target, void* block, std::size_t offset, const void* from, std::size_t bytes,
            bool is_ahead = false);
void download(device& source, void* block, std::size_t offset, void* to, std::size_t bytes);
const void* map_result(device& source, void* block, std::size_t bytes);

}  // namespace ec::detail
