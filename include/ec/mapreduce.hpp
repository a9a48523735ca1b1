// Describe a computation once, and `ecbundle` makes serial, SIMD, threaded, OpenCL and CUDA
// variants of it. Dependency: ecbundle-mapreduce. See docs/mapreduce.md.
//
//   EC_MAPREDUCE(dot)
//   inline auto products(std::span<const float> a, std::span<const float> b) {
//     return mr::zip(a, b) | mr::map([](auto x, auto y) { return x * y; }) | mr::reduce(mr::sum);
//   }
#pragma once

#include <ec/bundle.hpp>
#include <ec/detail/mapreduce/lowerings.hpp>
#include <ec/mapreduce/maths.hpp>
#include <ec/mapreduce/sources.hpp>
#include <ec/mapreduce/stages.hpp>

namespace ec::mr {

/// The result of a description, at once and in order. One that ends in `reduce` can be evaluated
/// within a body, and becomes a part of it.
template <class Description>
auto evaluate(const Description& whole) {
  using namespace detail::mapreduce;
  if constexpr (
      requires { whole.into.destinations; } || requires { whole.into.destination; } ||
      decltype(whole.elements)::has_scan) {
    const auto work = [&] { return run(whole, {detail::cpu_level::plain, nullptr}); };
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
    } else {
      return whole.finish(work());
    }
  } else {
    return whole.finish(reduce_within(whole.into.reducer, whole.elements));
  }
}

/// The kernel that a description's device variant compiles, after one for each scan. Throws
/// `ec::declined`, with the reason, if there can be none.
template <class Description>
std::string device_source(const Description& whole, language wanted = language::opencl) {
  using namespace detail::mapreduce;
  if (whole.order == freedom::none) throw declined(not_associative);
  return source_of(wanted, has_captures<Description>, recording_of<void>(whole));
}

}  // namespace ec::mr
