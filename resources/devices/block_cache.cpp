#include "resources/devices/block_cache.hpp"

#include <algorithm>

#include "dispatch/registry.hpp"
#include "resources/devices/buffer_state.hpp"
#include "resources/devices/state.hpp"
#include "resources/devices/transaction.hpp"

namespace ec::detail {
namespace {

constexpr std::size_t most_blocks = 16;
constexpr std::size_t most_bytes = std::size_t{256} << 20;

}  // namespace

std::optional<block> block_cache::reuse(std::size_t bytes, int bank) {
  const std::scoped_lock lock(runtime_mutex());
  const auto fits = std::ranges::find_if(idle_, [&](const block& idle) {
    return idle.bank == bank && idle.bytes >= bytes && idle.bytes / 2 <= bytes;
  });
  if (fits == idle_.end()) return std::nullopt;
  const block reused = *fits;
  idle_.erase(fits);
  idle_bytes_ -= reused.bytes;
  return reused;
}

block block_cache::allocate(std::size_t bytes, int bank) {
  const std::size_t limit = owner_.state().memory_limit;
  // Counted first, since another thread may be allocating too.
  std::size_t before = allocated_;
  do {
    if (bytes > limit - std::min(limit, before))
      owner_.fail(fault::memory,
                  "allocating " + std::to_string(bytes) + " bytes would exceed its limit");
  } while (limit != all && !allocated_.compare_exchange_weak(before, before + bytes));
  try {
    const block made{owner_.allocate(bytes, bank), bytes, bank};
    if (limit == all) allocated_ += bytes;
    return made;
  } catch (...) {
    if (limit != all) allocated_ -= bytes;
    throw;
  }
}

block block_cache::take(std::size_t bytes, int bank) {
  device_state& state = owner_.state();
  for (std::unique_lock alone(state.uploading_ahead, std::defer_lock);;) {
    if (const auto reused = reuse(bytes, bank)) return *reused;
    // Some drivers give more than they have, and fail later.
    const auto free = state.spare_bytes() != 0 ? memory_left(owner_) : std::nullopt;
    if (!free || *free >= bytes) {
      try {
        const transaction::suspension not_the_last_try;
        return allocate(bytes, bank);
      } catch (const error&) {  // NOLINT(bugprone-empty-catch): the last try will tell.
      }
    }
    const bool is_hopeless = free && *free + state.spare_bytes() < bytes;
    if (idle_bytes_ != 0) {
      trim(0, 0);
    } else if (is_hopeless || !evict_from(owner_, true)) {
      if (alone.owns_lock()) return allocate(bytes, bank);
      alone.lock();
    }
  }
}

void block_cache::give(block freed) noexcept {
  if (owner_.state().kind->orphaned) return;
  {
    const std::scoped_lock lock(runtime_mutex());
    // One that is too large to keep goes first, and leaves the others be.
    idle_.insert(freed.bytes > most_bytes ? idle_.begin() : idle_.end(), freed);
    idle_bytes_ += freed.bytes;
  }
  trim(most_blocks, most_bytes);
}

void block_cache::trim(std::size_t blocks, std::size_t bytes) noexcept {
  const uncancellable in_the_driver;
  for (;;) {
    block oldest;
    {
      const std::scoped_lock lock(runtime_mutex());
      if (idle_.size() <= blocks && idle_bytes_ <= bytes) return;
      oldest = idle_.front();
      idle_.erase(idle_.begin());
      idle_bytes_ -= oldest.bytes;
    }
    allocated_ -= oldest.bytes;
    owner_.deallocate(oldest.handle);
  }
}

}  // namespace ec::detail
