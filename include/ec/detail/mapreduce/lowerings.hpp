// What the variants that `ecbundle` makes of an EC_MAPREDUCE function call, and their clauses.
#pragma once

#include <ec/detail/mapreduce/clauses.hpp>
#include <ec/detail/mapreduce/lower_keyed.hpp>
#include <ec/detail/mapreduce/lower_reduce.hpp>
#include <ec/detail/mapreduce/lower_store.hpp>
#include <ec/detail/once.hpp>

namespace ec::detail::mapreduce {

template <class Result, class Description, class Reducer>
auto lowering_for(const Description& whole, const reduce_sink<Reducer>& /*sink*/) {
  return reduce_lowering(whole, identity_for<Result>(whole));
}
template <class Result, class Description, class Reducer, class... Destinations>
auto lowering_for(const Description& whole, const keyed_sink<Reducer, Destinations...>& /*sink*/) {
  return keyed_lowering<Description, Destinations...>(whole);
}
template <class Result, class Description, class... Destinations>
auto lowering_for(const Description& whole, const store_sink<Destinations...>& /*sink*/) {
  return store_lowering<Description, Destinations...>(whole);
}

/// Checks the shapes, and gives an object that can `run` on the host; or `record` a graph and, when
/// that has been launched, `collect` its result. `Result` is the bundle's.
template <class Result = void, class Description>
auto lower(const Description& whole) {
  static_assert(is_description<Description>,
                "a description must end in reduce, reduce_by_key or store");
  whole.elements.check();
  return lowering_for<Result>(whole, whole.into);
}

template <class Description>
inline constexpr bool has_captures =
    decltype(Description::elements)::has_captures || decltype(Description::into)::has_captures;

/// The result of `work()`, finished and converted, field by field if need be.
template <class Result, class Description, class Work>
auto deliver(const Description& whole, const Work& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    static_assert(std::is_void_v<Result>,
                  "reduce_by_key gives no result, so its bundle must return void");
    static_assert(std::same_as<decltype(whole.finish), unchanged>,
                  "reduce_by_key gives no result for `then`");
    work();
  } else if constexpr (std::is_void_v<Result>) {
    whole.finish(work());
  } else if constexpr (std::is_convertible_v<decltype(whole.finish(work())), Result>) {
    return static_cast<Result>(whole.finish(work()));
  } else {
    Result result{};
    assign(result, whole.finish(work()));
    return result;
  }
}

/// Made at the first call whose shapes fit. Until then each variant is left to throw the error.
template <class Description>
const analysis& analysis_of(const Description& whole) {
  try {
    return once([&] { return analyse(has_captures<Description>, [&] { lower(whole).record(); }); });
  } catch (const std::exception&) {
    return once([] { return analysis(); });
  }
}

inline constexpr std::string_view unordered =
    "the reduction's operator is not declared associative";

template <class Description>
bool has_elements(const Description& whole, std::size_t least) {
  return whole.elements.size() >= least;
}

template <class Description>
bool is_worth_threads(const Description& whole) {
  return has_elements(whole, 2 * pack_size) &&
         has_elements(whole, analysis_of(whole).enough_for_threads);
}

template <class Description>
lowering_need<cores_need> vectors_for(const Description& whole) {
  if (whole.elements.room() > 1 << 20) return {{}, "its rows are longer than 64 KiB", {}};
  return {{}, analysis_of(whole).against_vectors, {}};
}

template <class Description>
lowering_need<cores_need> threads_for(const Description& whole) {
  return {{}, whole.into.order == freedom::none ? unordered : "", cores(2)};
}

template <class Description>
lowering_need<device_need> device_for(const Description& whole, mr::language kind) {
  if (whole.into.order == freedom::none) return {{}, unordered, {}};
  if (whole.is_deterministic) return {{}, "a device would not give the bits of the CPU", {}};
  const analysis& found = analysis_of(whole);
  if (!found.against_devices.empty()) return {{}, found.against_devices, {}};
  std::size_t bytes = 0;
  whole.elements.each_region([&](const region& each) { bytes += each.bytes.size(); });
  return device_for(kind, bytes, found.uses_doubles);
}

template <class Result, class Description>
Result on_host(const Description& whole, cpu_level uses, context* ctx = nullptr) {
  return deliver<Result>(whole, [&] { return lower<Result>(whole).run({uses, ctx}); });
}

template <class Result, class Description>
Result on_threads(const Description& whole, context& ctx) {
  try {
    if (vectors_for(whole).obstacle.empty()) return on_host<Result>(whole, widest_target(), &ctx);
  } catch (const needs_scalars&) {  // NOLINT(bugprone-empty-catch): only for these arguments.
  }
  return on_host<Result>(whole, cpu_level::plain, &ctx);
}

template <class Result, class Description>
Result on_device(const Description& whole, mr::language kind, context& ctx) {
  return deliver<Result>(whole, [&] {
    auto lowered = lower<Result>(whole);
    recorder recorded(has_captures<Description>);
    std::vector<std::span<const std::byte>> sources;
    whole.elements.each_region([&](const region& each) { sources.push_back(each.bytes); });
    recorded.copy_inputs_but(sources);
    lowered.record();
    launch(kind, ctx, recorded);
    return lowered.collect();
  });
}

/// `ecbundle` compiles this, so that a body that takes no symbols draws one short error from it,
/// and not pages from the compiler. It skips the bodies of installed headers unless they deduce
/// their result, which is why so many functions on the way here return `auto` for `void`.
template <class Result, class Description>
auto try_out(const Description& whole) {
  auto lowered = lower<Result>(whole);
  using element [[maybe_unused]] = element_of<decltype(whole.elements)>;
  lowered.record();
  deliver<Result>(whole, [&] { return lowered.collect(); });
}

}  // namespace ec::detail::mapreduce
