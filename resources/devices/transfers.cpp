#include "resources/devices/transfers.hpp"

#include <atomic>
#include <ec/buffer.hpp>
#include <utility>

#include "base/clock.hpp"

namespace ec {
namespace {

struct tally {
  std::atomic<std::uint64_t> copies{0};
  std::atomic<std::uint64_t> bytes{0};
};

constinit tally uploaded;
constinit tally downloaded;
constinit thread_local std::vector<detail::transfer>* own_log = nullptr;

double start_time() { return own_log != nullptr ? detail::now() : 0; }

void count(const device& with, bool is_upload, std::size_t bytes, double start) {
  tally& sum = is_upload ? uploaded : downloaded;
  sum.copies.fetch_add(1, std::memory_order_relaxed);
  sum.bytes.fetch_add(bytes, std::memory_order_relaxed);
  if (own_log != nullptr) own_log->push_back({&with, is_upload, bytes, start, detail::now()});
}

}  // namespace

transfer_count transfers() {
  return {uploaded.copies, downloaded.copies, uploaded.bytes, downloaded.bytes};
}

std::vector<detail::transfer>* detail::log_transfers_to(std::vector<transfer>* log) {
  return std::exchange(own_log, log);
}

void detail::upload(device& target, void* block, std::size_t offset, const void* from,
                    std::size_t bytes, bool is_ahead) {
  const double start = start_time();
  is_ahead ? target.upload_ahead(block, offset, from, bytes)
           : target.upload(block, offset, from, bytes);
  count(target, true, bytes, start);
}

void detail::download(device& source, void* block, std::size_t offset, void* to,
                      std::size_t bytes) {
  const double start = start_time();
  source.download(block, offset, to, bytes);
  count(source, false, bytes, start);
}

const void* detail::map_result(device& source, void* block, std::size_t bytes) {
  const double start = start_time();
  const void* mapped = source.map_result(block, bytes);
  if (mapped != nullptr) count(source, false, bytes, start);
  return mapped;
}

}  // namespace ec
