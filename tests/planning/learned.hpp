// Bundles that learn. Each returns which of its variants ran.
#pragma once

#include <atomic>
#include <ec/bundle.hpp>

namespace learned {

/// How many variants have run.
inline std::atomic<long> runs{0};
/// Swaps the slow and the quick.
inline std::atomic<bool> is_flipped{false};

/// 'a' is quick below 100, and 'b' from there on. 'c' is for 7 alone, and 'd' for a setting.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
char by_size(int n);

/// 'a' is quick for an even key.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
EC_PLAN_KEY(key)
char by_key(int n, double key);

/// 'a' is slow. Those that are quick decline, or with `throws` throw; but for 'z', which is
/// between.
EC_BUNDLE
EC_LEARNS EC_METRIC(n)
char unreliable(int n, bool throws);

/// Three variants are for positive numbers, one for any but zero, and one for all.
EC_BUNDLE
EC_METRIC(n)
char by_sign(double n, int sign);

/// For contests whose times are made up.
EC_BUNDLE
EC_METRIC(n)
char simulated(double n);

}  // namespace learned
