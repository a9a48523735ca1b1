#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace ec::bundler {

/// Runs `work(next)` on up to `jobs` threads, where each call of `next()` hands out another index;
/// those from `count` on mean that there is no more. Rethrows what a thread throws.
template <class Work>
void share_out(std::size_t count, unsigned jobs, const Work& work) {
  std::atomic<std::size_t> handed{0};
  const auto next = [&] { return handed.fetch_add(1); };
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min<std::size_t>(jobs, count); ++i) {
    helpers.push_back(std::async(std::launch::async, [&] { work(next); }));
  }
  work(next);
  for (auto& helper : helpers) helper.get();
}

}  // namespace ec::bundler
