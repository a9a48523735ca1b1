#include "workloads/cluster/ledger.hpp"

#include <algorithm>
#include <bit>

namespace ec::detail::workloads {
namespace {

std::uint64_t end_of(const finished_share& share) { return share.first + share.count; }

bool are_halves(const finished_share& low, const finished_share& high) {
  return low.count == high.count && std::has_single_bit(low.count) &&
         low.first % (2 * low.count) == 0 && end_of(low) == high.first;
}

}  // namespace

std::uint64_t ledger::add(const packed_workload& kind, finished_share share) {
  if (has_all(share.first, share.count)) return 0;
  const auto from = std::ranges::lower_bound(shares_, share.first, {}, &finished_share::first);
  const auto to = std::ranges::lower_bound(shares_, end_of(share), {}, &finished_share::first);
  std::uint64_t added = share.count;
  for (auto each = from; each != to; ++each) added -= each->count;
  units_ += added;
  auto at = shares_.insert(shares_.erase(from, to), std::move(share));
  for (;;) {
    if (at != shares_.begin() && are_halves(at[-1], *at)) --at;
    if (at + 1 == shares_.end() || !are_halves(*at, at[1])) return added;
    at->result = kind.merge(at->result, at[1].result);
    at->count *= 2;
    shares_.erase(at + 1);
  }
}

void ledger::add(const packed_workload& kind, ledger other) {
  for (finished_share& each : other.shares_) add(kind, std::move(each));
}

bool ledger::has_all(std::uint64_t first, std::uint64_t count) const {
  const std::uint64_t end = first + count;
  for (auto each = std::ranges::upper_bound(shares_, first, {}, end_of);
       first < end && each != shares_.end() && each->first <= first; ++each) {
    first = end_of(*each);
  }
  return first >= end;
}

bytes ledger::result(const packed_workload& kind) const {
  bytes whole = shares_.front().result;
  for (const finished_share& each : std::span(shares_).subspan(1))
    whole = kind.merge(whole, each.result);
  return whole;
}

}  // namespace ec::detail::workloads
