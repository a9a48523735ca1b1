// A signature of numbers, and of spans of them or pointers to them, as data. That is all that the
// default adapter needs, so a bundle with no adapter of its own carries next to no code for it.
#pragma once

#include <ec/detail/wrapper.hpp>
#include <new>

namespace ec::detail {

struct plain_type {
  enum class form : std::uint8_t { nothing, number, length, pointer, span };

  form is = form::nothing;
  number_kind kind = number_kind::opaque;
  std::uint8_t bytes = 0;
  /// Two for a complex number.
  std::uint8_t parts = 1;
  bool is_writable = false;
  /// For a pointer or a span: constructs it at `object`.
  void (*point)(void* object, void* data, std::size_t size) = nullptr;
};

struct plain_signature {
  std::span<const plain_type> parameters;
  plain_type result;
  erased_call call;
};

template <class Array>
void point_at(void* object, void* data, [[maybe_unused]] std::size_t size) {
  if constexpr (std::is_pointer_v<Array>) {
    __builtin_memcpy(object, &data, sizeof data);
  } else {
    new (object) Array(static_cast<typename Array::pointer>(data), size);
  }
}

template <class T>
consteval plain_type plain_type_of(bool is_length) {
  using enum plain_type::form;
  if constexpr (std::is_void_v<T>) {
    return {};
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::byte>) {
    return {is_length ? length : number, kind_of<T>(), sizeof(T)};
  } else if constexpr (requires(T value) { value.imag(); }) {
    return {number, number_kind::real, sizeof(T) / 2, 2};
  } else {
    using element = std::remove_reference_t<decltype(std::declval<T>()[0])>;
    plain_type array = plain_type_of<std::remove_const_t<element>>(false);
    array.is = std::is_pointer_v<T> ? pointer : span;
    array.is_writable = !std::is_const_v<element>;
    array.point = point_at<std::conditional_t<std::is_pointer_v<T>, void*, T>>;
    return array;
  }
}

/// `Length` is the position of the parameter that is the metric, if one is.
template <class Signature, std::size_t Length>
struct plainly;

template <std::size_t Length, class Result, class... Params>
struct plainly<Result(Params...), Length> {
  template <class = std::index_sequence_for<Params...>>
  struct indexed;

  template <std::size_t... At>
  struct indexed<std::index_sequence<At...>> {
    static constexpr plain_type parameters[] = {
        plain_type_of<std::remove_cvref_t<Params>>(At == Length)...};
  };

  static constexpr plain_signature value{indexed<>::parameters, plain_type_of<Result>(false),
                                         invoker<Result(Params...)>::erased};
};

}  // namespace ec::detail
