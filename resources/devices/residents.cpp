#include "resources/devices/residents.hpp"

#include "base/runtime_lock.hpp"

namespace ec::detail {

residents::handle residents::add(const copy& fresh) {
  const std::scoped_lock lock(runtime_mutex());
  const auto added = copies_.insert(copies_.end(), fresh);
  idle_bytes_ += fresh.bytes;
  return added;
}

void residents::remove(handle which) {
  const std::scoped_lock lock(runtime_mutex());
  idle_bytes_ -= which->bytes;
  copies_.erase(which);
}

void residents::await(handle which) {
  const std::scoped_lock lock(runtime_mutex());
  which->is_awaited = true;
  copies_.splice(copies_.end(), copies_, which);
}

void residents::pin(handle which) {
  const std::scoped_lock lock(runtime_mutex());
  if (which->pins++ == 0) idle_bytes_ -= which->bytes;
  which->is_awaited = false;
  copies_.splice(copies_.end(), copies_, which);
}

void residents::unpin(handle which) {
  const std::scoped_lock lock(runtime_mutex());
  if (--which->pins == 0) idle_bytes_ += which->bytes;
}

bool residents::is_pinned(handle which) {
  const std::scoped_lock lock(runtime_mutex());
  return which->pins != 0;
}

std::optional<std::pair<std::shared_ptr<buffer_state>, int>> residents::oldest(
    std::size_t skipped) const {
  const std::scoped_lock lock(runtime_mutex());
  for (const bool awaited : {false, true}) {
    for (const copy& each : copies_) {
      if (each.pins == 0 && each.is_awaited == awaited && skipped-- == 0)
        return std::pair(each.of.lock(), each.bank);
    }
  }
  return std::nullopt;
}

}  // namespace ec::detail
