// Bundles for the tests of bound calls, schedulers, strategies and extensions.
#pragma once

#include <ec/buffer.hpp>
#include <ec/bundle.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#ifndef FIELDS
#define FIELDS width, height
#endif
#ifndef SIZE_TYPE
#define SIZE_TYPE int
#endif

namespace calls {

/// Each variant calls `body` with its name, and returns that name.
using body = std::function<void(const std::string&)>;

/// `on_dma`, `on_link` (which needs a "dma" too, and n > 9), `threaded` (n > 99), `on_host`.
EC_BUNDLE
EC_METRIC(n)
std::string anywhere(int n, const body& work);
/// `slow_unit` and `fast_unit`, on counted resources of those names.
EC_BUNDLE
std::string only_leasing(const body& work);
struct extent {
  int FIELDS;
};
struct picture {
  const extent* size;
};
EC_BUNDLE
int width_of(const std::vector<picture>& all);
/// Wants two of a resource, one at a time.
EC_BUNDLE
void greedy();
/// On the host, or on a widget; returns which.
EC_BUNDLE
EC_METRIC(data.size())
std::string near(ec::buffer_view<const char> data);
EC_BUNDLE
std::unique_ptr<int>& swap_in(std::unique_ptr<int> fresh, std::unique_ptr<int>& place);
EC_BUNDLE
void perform(const std::function<void()>& action);

EC_BUNDLE
EC_METRIC(1)
EC_PLAN_KEY(kind)
void lasting(int kind, int& written, const std::function<void()>& action);

/// `big` (n > 9), `first`, `second`, `recursive`. Its strategy names the setting "steer".
EC_BUNDLE
std::string steered(int n);

/// Doubles. Built in are `urgent` (rank 1, n == 1) and `plain`.
EC_BUNDLE
EC_METRIC(n)
long extended(SIZE_TYPE n);
EC_INTERFACE(extended)
long other_entry(SIZE_TYPE n);

}  // namespace calls
