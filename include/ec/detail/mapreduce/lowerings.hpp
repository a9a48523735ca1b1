// What the variants that `ecbundle` makes of an EC_MAPREDUCE function call, and their clauses.
#pragma once

#include <ec/detail/mapreduce/everywhere.hpp>
#include <ec/detail/mapreduce/lower_keyed.hpp>
#include <ec/detail/mapreduce/lower_reduce.hpp>
#include <ec/detail/mapreduce/lower_sparse.hpp>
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
template <class Result, class Description, class Reducer, class Map>
auto lowering_for(const Description& whole, const sparse_sink<Reducer, Map>& /*sink*/) {
  return sparse_lowering<Description, Map>(whole);
}
template <class Result, class Description, class... Destinations>
auto lowering_for(const Description& whole, const store_sink<Destinations...>& /*sink*/) {
  return store_lowering<Description, Destinations...>(whole);
}

/// Checks the shapes, and gives an object that can `compute` on the host; or `record` a graph and,
/// when that has been launched, `gather` what it made. It may then `absorb` the same of later
/// elements, and `finish` gives its result. `Result` is the bundle's.
template <class Result = void, class Description>
auto lower(const Description& whole) {
  static_assert(is_description<Description>,
                "a description must end in reduce, reduce_by_key or store");
  whole.elements.check();
  return lowering_for<Result>(whole, whole.into);
}

template <class Result = void, class Description, class... More>
auto run(const Description& whole, const host& where, More... more) {
  auto lowered = lower<Result>(whole);
  lowered.compute(where, more...);
  return lowered.finish();
}

/// It is cold, so that the compiler spends little on it.
template <class Description, class Lowering>
[[gnu::cold, gnu::noinline]] auto record_kernels(const Description& whole, Lowering& lowered,
                                                 device_run& device) {
  whole.elements.each_region([&](const region& each) { device.add_source(each); });
  for_producers(whole.elements, [&]<class Producer>(const Producer& each) {
    if constexpr (is_scan<Producer>) each.run_on(device);
  });
  device.kernel([&]() __attribute__((cold)) { lowered.record(); });
}

/// For a run that is only looked at.
template <class Result, class Description>
auto recording_of(const Description& whole) {
  return [&whole](device_run& device) {
    auto lowered = lower<Result>(whole);
    record_kernels(whole, lowered, device);
  };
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
[[gnu::noinline]] const analysis& analysis_of(const Description& whole) {
  try {
    return once([&] { return analyse(has_captures<Description>, recording_of<void>(whole)); });
  } catch (const std::exception&) {
    return once([] { return analysis(); });
  }
}

inline constexpr std::string_view not_associative =
    "the reduction's operator is not declared associative";
inline constexpr std::string_view rows_too_long = "its rows are longer than 64 KiB";

template <class Description>
bool has_elements(const Description& whole, std::size_t least) {
  return whole.elements.size() >= least;
}

template <class Description>
std::size_t bytes_read_by(const Description& whole) {
  std::size_t bytes = 0;
  whole.elements.each_region([&](const region& each) { bytes += each.bytes.size(); });
  return bytes;
}

/// Of all its elements, roughly in additions.
template <class Description>
[[gnu::noinline]] std::size_t cost_of(const Description& whole) {
  const analysis& found = analysis_of(whole);
  const std::size_t size = std::min<std::size_t>(whole.elements.size(), std::size_t{1} << 40);
  if (found.cost == 0) return std::max(64 * size, bytes_read_by(whole));
  if (!found.has_loops || size == 0) return found.cost * size;
  static constinit cost_memory known;
  const std::span image(reinterpret_cast<const std::byte*>(&whole), sizeof whole);
  return measured_cost(known, image, size, has_captures<Description>, recording_of<void>(whole)) *
         (found.prefers_scalars ? 4 : 1);
}

template <class Description>
bool is_worth_threads(const Description& whole) {
  // Threads must go through a scan twice.
  return has_elements(whole, 2) &&
         cost_of(whole) >= (whole.elements.has_scan ? 16 : 1) * worth_a_thread;
}

template <class Description>
lowering_need<cores_need> vectors_for(const Description& whole) {
  if (whole.elements.room() > 1 << 20) return {{}, rows_too_long, {}};
  return {{}, analysis_of(whole).against_vectors, {}};
}

template <class Description>
lowering_need<cores_need> threads_for(const Description& whole) {
  return {{}, whole.order == freedom::none ? not_associative : "", cores(2)};
}

/// Empty if there is none.
template <class Description>
std::string_view obstacle_to_devices(const Description& whole) {
  if (whole.order == freedom::none) return not_associative;
  if (whole.is_deterministic) return "a device would not give the bits of the CPU";
  return analysis_of(whole).against_devices;
}

template <class Description>
[[gnu::cold, gnu::noinline]] lowering_need<device_need> device_for(const Description& whole,
                                                                   mr::language kind) {
  if (const std::string_view why = obstacle_to_devices(whole); !why.empty()) return {{}, why, {}};
  return device_for(kind, bytes_read_by(whole), analysis_of(whole).uses_doubles);
}

template <class Result, class Description>
[[gnu::noinline]] Result on_host(const Description& whole, cpu_level uses) {
  if (uses != cpu_level::plain && analysis_of(whole).prefers_scalars) uses = cpu_level::plain;
  return deliver<Result>(whole, [&] { return run<Result>(whole, {uses, nullptr}); });
}

/// Computes with vectors if they will serve, and on any cores that `ctx` has.
template <class Description, class Lowering, class... More>
[[gnu::noinline]] void compute_quickly(const Description& whole, Lowering& lowered, context* ctx,
                                       More... more) {
  if (ctx != nullptr && ctx->cores() == 1) ctx = nullptr;
  const std::size_t cost = ctx != nullptr ? cost_of(whole) : 0;
  try {
    if (has_elements(whole, (ctx != nullptr ? 2 : 1) * pack_size) &&
        vectors_for(whole).obstacle.empty() && !analysis_of(whole).prefers_scalars) {
      return lowered.compute({widest_target(), ctx, cost}, more...);
    }
  } catch (const needs_scalars&) {  // NOLINT(bugprone-empty-catch): only for these arguments.
  }
  lowered.compute({cpu_level::plain, ctx, cost}, more...);
}

template <class Result, class Description>
Result on_threads(const Description& whole, context& ctx) {
  return deliver<Result>(whole, [&] {
    auto lowered = lower<Result>(whole);
    compute_quickly(whole, lowered, &ctx);
    return lowered.finish();
  });
}

template <class Description, class Lowering>
[[gnu::cold, gnu::noinline]] void compute_on(const Description& whole, Lowering& lowered,
                                             mr::language kind, context& ctx) {
  launch(kind, ctx, has_captures<Description>,
         [&](device_run& device) { record_kernels(whole, lowered, device); });
  lowered.gather();
}

template <class Result, class Description>
[[gnu::cold, gnu::noinline]] Result on_device(const Description& whole, mr::language kind,
                                              context& ctx) {
  return deliver<Result>(whole, [&] {
    auto lowered = lower<Result>(whole);
    compute_on(whole, lowered, kind, ctx);
    return lowered.finish();
  });
}

/// Whether a range of its elements is a description of the same type.
template <class Description>
inline constexpr bool is_divisible =
    !decltype(Description::elements)::has_windows && Description::order != freedom::none &&
    !(decltype(Description::elements)::is_filtered &&
      !requires(Description whole) { whole.into.reducer; });

template <class Description>
[[gnu::cold, gnu::noinline]] everywhere_need everywhere_for(const Description& whole) {
  std::string_view why = obstacle_to_devices(whole);
  if (why.empty() && !is_divisible<Description>)
    why = "it has a scan, a stencil or cells, or stores after a filter";
  return {{}, why, analysis_of(whole).uses_doubles};
}

template <class Result, class Description>
struct part_of final : divided_call::part {
  part_of(const Description& whole, std::size_t first, std::size_t count)
      : own(narrowed(whole, first, count)) {}

  static Description narrowed(Description whole, std::size_t first, std::size_t count) {
    whole.elements.narrow(first, count);
    if constexpr (!requires { whole.into.reducer; }) {
      std::apply([&](auto&... each) { (narrow(each, first, count), ...); },
                 whole.into.destinations);
    }
    return whole;
  }

  void compute(context& cores) override {
    compute_quickly(own, lowered, is_worth_threads(own) ? &cores : nullptr);
  }
  void launch(mr::language kind, context& device) override {
    compute_on(own, lowered, kind, device);
  }
  void absorb(part& later, std::size_t first) override {
    lowered.absorb(static_cast<part_of&>(later).lowered, first);
  }

  Description own;
  decltype(lower<Result>(own)) lowered = lower<Result>(own);
};

template <class Result, class Description>
[[gnu::cold, gnu::noinline]] Result on_everything([[maybe_unused]] const Description& whole,
                                                  [[maybe_unused]] context& ctx) {
  if constexpr (!is_divisible<Description>) {
    __builtin_unreachable();
  } else {
    return deliver<Result>(whole, [&] {
      using own_part = part_of<Result, Description>;
      static constinit std::atomic<speed_memory*> speeds{nullptr};
      auto undivided = lower<Result>(whole);
      try {
        const auto all = divided_call::run(
            speeds, whole.elements.size(), analysis_of(whole).uses_doubles, ctx,
            [&](std::size_t first, std::size_t count) {
              return std::unique_ptr<divided_call::part>(new own_part(whole, first, count));
            });
        return static_cast<own_part&>(*all).lowered.finish();
      } catch (const std::out_of_range&) {
        // A part knows an element by another number.
        undivided.compute({cpu_level::plain, nullptr});
        throw;
      }
    });
  }
}

/// `ecbundle` compiles this, so that a body that takes no symbols draws one short error from it,
/// and not pages from the compiler. It skips the bodies of installed headers unless they deduce
/// their result, which is why so many functions on the way here return `auto` for `void`.
template <class Result, class Description>
auto try_out(const Description& whole, device_run* device = nullptr) {
  auto lowered = lower<Result>(whole);
  using element [[maybe_unused]] = element_of<decltype(whole.elements)>;
  record_kernels(whole, lowered, *device);
  deliver<Result>(whole, [&] { return lowered.finish(); });
}

}  // namespace ec::detail::mapreduce
