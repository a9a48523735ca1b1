// The variants of ec::lib::merge. Each template serves all four overloads.
#pragma once

#include <algorithm>
#include <array>
#include <ec/context.hpp>
#include <ec/lib/merge.hpp>
#include <vector>

#include "variants/common/bands.hpp"
#include "variants/common/order.hpp"

namespace ec::lib::detail {

template <class T>
[[nodiscard]] auto admit_merge(std::span<const T>& a, std::span<const T>& b, std::span<T> out) {
  if (a.size() + b.size() != out.size()) {
    refuse("merge", "a has {} values and b {}, but out has {}", {a.size(), b.size(), out.size()});
  }
  return std::array{keep_clear(a, out), keep_clear(b, out)};
}

/// How many of the first `count` values of the merge come from `a`.
template <class T>
std::size_t share_of_first(std::span<const T> a, std::span<const T> b, std::size_t count) {
  std::size_t low = count - std::min(count, b.size());
  for (std::size_t high = std::min(count, a.size()); low < high;) {
    const std::size_t middle = low + ((high - low) / 2);
    if (comes_before(b[count - middle - 1], a[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class T>
EC_VARIANT(merge)
EC_REQUIRES(out.size() >= 1 << 12, ec::cores(2))
EC_RANK(1)
void merge_threads(context& ctx, std::span<const T> a, std::span<const T> b, std::span<T> out) {
  const auto copies = admit_merge(a, b, out);
  // Each cut is sought in what the last has left, so they are in order even if the values are not.
  std::vector<std::array<std::span<const T>, 2>> pieces;
  const auto start = [&](std::size_t part) { return out.size() * part / ctx.cores(); };
  for (std::size_t part = 0; part < ctx.cores(); ++part) {
    const std::size_t count = start(part + 1) - start(part);
    const std::size_t from_a = share_of_first(a, b, count);
    pieces.push_back({a.first(from_a), b.first(count - from_a)});
    a = a.subspan(from_a);
    b = b.subspan(count - from_a);
  }
  for_each_core(ctx, [&](std::size_t part) {
    merge(pieces[part][0], pieces[part][1],
          out.subspan(start(part), start(part + 1) - start(part)));
  });
}

// With no branch to mispredict, each step waits for the loads of the one before. Working from both
// ends at once overlaps two such chains.
template <class T>
EC_VARIANT(merge)
EC_REQUIRES(out.size() >= 8)
void merge_branchless(std::span<const T> a, std::span<const T> b, std::span<T> out) {
  const auto copies = admit_merge(a, b, out);
  const T* a_front = a.data();
  const T* b_front = b.data();
  const T* a_back = a_front + a.size();
  const T* b_back = b_front + b.size();
  T* front = out.data();
  T* back = front + out.size();
  // The two ends cannot meet within so many steps, so none of them tests a bound.
  while (auto steps = std::min(a_back - a_front, b_back - b_front) / 2) {
    for (; steps != 0; --steps) {
      const bool b_leads = comes_before(*b_front, *a_front);
      *front++ = *(b_leads ? b_front : a_front);
      a_front += !b_leads;
      b_front += b_leads;
      const bool a_trails = comes_before(b_back[-1], a_back[-1]);
      *--back = (a_trails ? a_back : b_back)[-1];
      a_back -= a_trails;
      b_back -= !a_trails;
    }
  }
  std::merge(a_front, a_back, b_front, b_back, front, comes_before);
}

template <class T>
EC_VARIANT(merge)
EC_REFERENCE
void merge_portable(std::span<const T> a, std::span<const T> b, std::span<T> out) {
  const auto copies = admit_merge(a, b, out);
  std::merge(a.begin(), a.end(), b.begin(), b.end(), out.begin(), comes_before);
}

}  // namespace ec::lib::detail
