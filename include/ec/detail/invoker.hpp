// Calling a variant from its record, by code that knows the bundle's signature.
#pragma once

#include <ec/detail/records.hpp>
#include <new>
#include <utility>

namespace ec::detail {

struct frame;

/// Runs a variant on the arguments at these addresses, and constructs any result at the last one.
using erased_call = void (*)(const variant_record& variant, frame& held, arguments args,
                             void* result);

template <class Signature>
struct invoker;

template <class Result, class... Params>
struct invoker<Result(Params...)> {
  using thunk = Result (*)(frame&, Params&...);

  Result (*variant)(Params...);
  /// In its place, if that is null.
  thunk adapted;

  static invoker of(const variant_record& record) {
    if (record.is_adapted) return {nullptr, *static_cast<const thunk*>(record.function)};
    return {*static_cast<Result (*const*)(Params...)>(record.function), nullptr};
  }

  Result operator()(frame& held, Params&... args) const {
    if (variant == nullptr) return adapted(held, args...);
    return jump(variant, args...);
  }

  /// Calls `callee` with what a function of its signature was given.
  [[gnu::always_inline]] static Result jump(Result (*callee)(Params...), Params&... args) {
    if constexpr (requires { callee(static_cast<Params&&>(args)...); }) {
      return callee(static_cast<Params&&>(args)...);
    } else {
      return callee(args...);
    }
  }

  /// For a record that is not adapted.
  [[gnu::always_inline]] static Result jump(const variant_record& record, Params&... args) {
    return jump(*static_cast<Result (*const*)(Params...)>(record.function), args...);
  }

  /// An `erased_call`.
  static void erased(const variant_record& record, frame& held, arguments args, void* result) {
    of(record).apply(held, args, result, std::index_sequence_for<Params...>());
  }

 private:
  template <std::size_t... At>
  void apply(frame& held, [[maybe_unused]] arguments args, [[maybe_unused]] void* result,
             std::index_sequence<At...> /*indices*/) const {
    if constexpr (std::is_void_v<Result>) {
      (*this)(held, *static_cast<std::remove_reference_t<Params>*>(const_cast<void*>(args[At]))...);
    } else {
      ::new (result) Result((*this)(
          held, *static_cast<std::remove_reference_t<Params>*>(const_cast<void*>(args[At]))...));
    }
  }
};

}  // namespace ec::detail
