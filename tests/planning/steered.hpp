// Bundles for made-up plans to steer. Each variant returns its name, and what it has leased.
#pragma once

#include <ec/bundle.hpp>
#include <string>

namespace steered {

struct shape {
  long rows;
};

/// The wrapper looks its metric up in a table.
EC_BUNDLE
EC_METRIC(n)
std::string tabled(std::size_t n, int k);
/// These two have a function that follows the plan.
EC_BUNDLE
EC_METRIC(n)
EC_PLAN_KEY(k)
std::string keyed(std::size_t n, int k);
EC_BUNDLE
EC_METRIC(s->rows)
std::string chained(const shape* s);
EC_INTERFACE(tabled)
std::string other_entry(std::size_t size, int width);

EC_BUNDLE
EC_METRIC(x)
std::string real(double x);
EC_BUNDLE
EC_METRIC(n)
std::string own(std::size_t n, std::size_t m);
EC_BUNDLE
EC_METRIC(n)
std::string leasing(std::size_t n);
EC_BUNDLE
EC_METRIC(n)
int sure(int n) noexcept;

}  // namespace steered
