// Each has a variant on a mock device, and one on the host; most return which ran.
#pragma once

#include <ec/buffer.hpp>
#include <ec/context.hpp>
#include <functional>
#include <string>

namespace work {

using body = std::function<void(ec::context&)>;

/// Runs `inside` holding a device, and returns that device's name, or "host".
EC_BUNDLE
std::string holding(std::size_t memory, int min_version, const body& inside);

EC_BUNDLE
std::string holding_two();

/// The device's name, and the cores near it that came with it.
EC_BUNDLE
std::string with_cores(std::size_t min);

EC_BUNDLE
std::string on_absent(int n);

/// a += b, then b += a.
EC_BUNDLE
std::string exchange(std::span<int> a, std::span<int> b);

/// out = 2 * in. They may be the same.
EC_BUNDLE
std::string doubled(std::span<const int> in, std::span<int> out);

EC_BUNDLE
ec::buffer<int> add(const ec::buffer<int>& a, const ec::buffer<int>& b);

EC_BUNDLE
std::string increment(ec::buffer_view<int> v);

EC_BUNDLE
std::string fill(ec::buffer_view<int> v, int value);

/// sum = a + b. Its device variant has `spans_on_device`.
EC_BUNDLE
std::string add_spans(std::span<const int> a, std::span<const int> b, std::span<int> sum);

/// The same trait, and a clause that reads: the device takes it only if the first is positive.
EC_BUNDLE
std::string if_positive(std::span<const int> v);

/// Puts the data on the device, and calls `kernel` with it.
EC_BUNDLE
void with_kernel(std::span<const int> data, const std::function<void(int)>& kernel);

}  // namespace work
