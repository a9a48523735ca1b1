// A device's memory. Allocating it can cost more than a small kernel, so a few freed blocks are
// kept for the next call; they are given up when the device is full, and then idle copies of
// buffers are.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <vector>

namespace ec {
class device;
}

namespace ec::detail {

struct block {
  void* handle = nullptr;
  std::size_t bytes = 0;
  int bank = 0;
};

class block_cache {
 public:
  explicit block_cache(device& owner) : owner_(owner) {}

  /// At least `bytes`, which is not zero. Fails through the device. The caller has no buffer's
  /// lock.
  block take(std::size_t bytes, int bank);
  /// The device must have finished with it.
  void give(block freed) noexcept;
  /// Frees the oldest blocks until no more than this are left.
  void trim(std::size_t blocks, std::size_t bytes) noexcept;

  [[nodiscard]] std::size_t allocated_bytes() const { return allocated_; }
  [[nodiscard]] std::size_t idle_bytes() const { return idle_bytes_; }

 private:
  std::optional<block> reuse(std::size_t bytes, int bank);
  block allocate(std::size_t bytes, int bank);

  device& owner_;
  std::atomic<std::size_t> allocated_{0};
  std::atomic<std::size_t> idle_bytes_{0};
  /// Oldest first. Guarded by the runtime's lock.
  std::vector<block> idle_;
};

}  // namespace ec::detail
