#include "resources/devices/transfers.hpp"

#include <atomic>
#include <ec/buffer.hpp>

namespace ec {
namespace {

struct tally {
  std::atomic<std::uint64_t> copies{0};
  std::atomic<std::uint64_t> bytes{0};

  void add(std::size_t size) {
    copies.fetch_add(1, std::memory_order_relaxed);
    bytes.fetch_add(size, std::memory_order_relaxed);
  }
};

constinit tally uploaded;
constinit tally downloaded;

}  // namespace

transfer_count transfers() {
  return {uploaded.copies, downloaded.copies, uploaded.bytes, downloaded.bytes};
}

void detail::upload(device& target, void* block, std::size_t offset, const void* from,
                    std::size_t bytes) {
  target.upload(block, offset, from, bytes);
  uploaded.add(bytes);
}

void detail::download(device& source, void* block, std::size_t offset, void* to,
                      std::size_t bytes) {
  source.download(block, offset, to, bytes);
  downloaded.add(bytes);
}

const void* detail::map_result(device& source, void* block, std::size_t bytes) {
  const void* mapped = source.map_result(block, bytes);
  if (mapped != nullptr) downloaded.add(bytes);
  return mapped;
}

}  // namespace ec
