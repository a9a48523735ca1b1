// Bundles for each class of predicate, and for falling back.
#pragma once

#include <ec/bundle.hpp>
#include <functional>
#include <string>
#include <vector>

namespace demo {

using action = std::function<void()>;

/// tiny (n < 4), wide (AVX2 or NEON), saver (on battery), portable.
EC_BUNDLE
EC_METRIC(n)
std::string pick(int n);

/// Has holes: only `n == 1` and `n == 2` are covered, and the second declines.
EC_BUNDLE
int partial(int n);

/// Runs `inside` while holding what the result names: "dma+bus", "dma" or "none".
EC_BUNDLE
std::string transfer(const action& inside);

/// Runs `inside` holding `amount` of "slots"; false if they cannot be had.
EC_BUNDLE
bool with_slots(std::size_t amount, const action& inside);

/// The first variant spoils its copy and declines, unless `v` is empty: then it throws.
EC_BUNDLE
std::size_t count(std::vector<int> v);

/// Exactly one variant applies, whatever the setting "mode" is.
EC_BUNDLE
int by_mode();

/// A clause with no parameter that reads this must still be tested at every call.
inline bool switched_on = false;
EC_BUNDLE
bool follows_switch();

EC_BUNDLE
unsigned long factorial(unsigned n) noexcept;

}  // namespace demo
