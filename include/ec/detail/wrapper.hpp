// What a generated file includes: the glue between a bundle's signature and the runtime's tables.
#pragma once

#include <cstddef>
#include <ec/bundle.hpp>
#include <ec/context.hpp>
#include <ec/detail/counted.hpp>
#include <ec/detail/jump_table.hpp>
#include <ec/detail/selection.hpp>
#include <type_traits>
#include <utility>

namespace ec::detail {

template <class Signature>
struct calls;

template <class Result, class... Params>
struct calls<Result(Params...)> {
  using invoker = Result (*)(frame&, Params&...);

  /// Hands an argument to a variant. One that may decline gets a copy of what was passed by
  /// value, so that the next variant still has the original.
  template <class Param, bool MayDecline>
  static decltype(auto) pass(Param& arg) {
    if constexpr (MayDecline && !std::is_reference_v<Param>) {
      return (arg);
    } else {
      return static_cast<Param&&>(arg);
    }
  }

  template <Result (*Variant)(Params...), bool MayDecline>
  static Result invoke(frame& /*held*/, Params&... args) {
    return Variant(pass<Params, MayDecline>(args)...);
  }

  template <Result (*Variant)(context&, Params...), bool MayDecline>
  static Result invoke_with_context(frame& held, Params&... args) {
    context ctx(held);
    return Variant(ctx, pass<Params, MayDecline>(args)...);
  }

  template <auto Clause>
  static bool test(arguments args, lease* held) {
    return test<Clause>(args, held, std::index_sequence_for<Params...>{});
  }

  template <bool (*Clause)()>
  static bool test_once(arguments /*args*/, lease* /*held*/) {
    return Clause();
  }

  template <Result (*Bundle)(Params...)>
  static const void* address() {
    return reinterpret_cast<const void*>(Bundle);
  }

  /// Leaves the whole decision to the runtime.
  template <bundle_record& Bundle>
  [[gnu::noinline]] static Result dispatch(Params... args) {
    selection choice(Bundle);
    return run<Result>(choice, args...);
  }

  /// Runs a variant whose other clauses hold, and falls back if it cannot have its resources or
  /// declines. Out of line, so that the wrapper needs no stack frame for its other variants.
  template <bundle_record& Bundle, std::size_t Index, invoker Invoke, bool MayDecline,
            auto... Needs>
  [[gnu::noinline]] static Result attempt(Params... args) {
    if constexpr (MayDecline) {
      selection choice(Bundle);
      try {
        lease held;
        if ((acquire(Needs(args...), held) && ...)) return Invoke(held, args...);
      } catch (const declined& why) {
        choice.note_decline(Bundle.variants[Index], why);
      }
      return run<Result>(choice, args...);
    } else {
      if (lease held; (acquire(Needs(args...), held) && ...)) [[likely]] {
        return Invoke(held, args...);
      }
      return dispatch<Bundle>(static_cast<Params&&>(args)...);
    }
  }

 private:
  template <class Param>
  static observed<Param> argument(const void* address) {
    return *static_cast<std::remove_reference_t<Param>*>(const_cast<void*>(address));
  }

  template <auto Clause, std::size_t... I>
  static bool test([[maybe_unused]] arguments args, [[maybe_unused]] lease* held,
                   std::index_sequence<I...> /*indices*/) {
    const auto value = Clause(argument<Params>(args[I])...);
    if constexpr (std::is_base_of_v<need, std::remove_const_t<decltype(value)>>) {
      return acquire(value, *held);
    } else {
      return value;
    }
  }
};

}  // namespace ec::detail
