// Telling how a type leads to memory. As in shapes.hpp, any type gets an answer and not an error.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <ec/detail/fields.hpp>
#include <ec/detail/footprint.hpp>
#include <ec/strided.hpp>
#include <optional>
#include <variant>

namespace ec::detail {

template <class T>
concept complete = requires { sizeof(T); };

template <class T>
concept says_what_it_covers = complete<T> && requires(T& value) { ec_covers(value); };

/// An atomic, a mutex, a latch or the like, which is there to be shared.
template <class T>
concept synchronises =
    requires(T& one) { one.notify_all(); } || requires(T& one) { one.lock(), one.unlock(); } ||
    requires(T& one) { one.arrive_and_wait(); } ||
    requires(T& one) { one.try_acquire(), one.release(); };

template <class T>
concept callable = std::is_function_v<T> || requires { &T::operator(); };

/// The one thing that `bit_cast` refuses in a constant is a pointer, a reference or a union.
template <class T>
concept casts_in_constants = sizeof(T) <= 16'384 && requires {
  typename std::bool_constant<((void)std::bit_cast<T>(std::array<unsigned char, sizeof(T)>{}),
                               true)>;
};

template <class T>
concept pointer_free =
    numeric<T> || complex_number<T> || (alignof(T) < alignof(void*) && !std::is_aggregate_v<T>) ||
    (std::is_trivially_copyable_v<T> && std::is_copy_constructible_v<T> && casts_in_constants<T>);

template <class T>
concept walkable = sequence<const T> && std::is_lvalue_reference_v<element_reference<const T>> &&
                   std::forward_iterator<decltype(std::begin(std::declval<const T&>()))>;

template <class T>
concept side_by_side = walkable<T> && requires(const T& range) {
  std::size(range);
  requires std::contiguous_iterator<decltype(std::begin(range))>;
};

template <class T>
using element_of = std::remove_cvref_t<element_reference<const T>>;

/// A range that owns its elements.
template <class T>
concept container = walkable<T> && !mutable_sequence<const T> &&
                    (!std::is_trivially_destructible_v<T> || tuple_like<T> || std::is_array_v<T>);

template <class T>
concept smart_pointer = requires(const T& one) {
  typename T::element_type;
  { one.get() } -> std::same_as<typename T::element_type*>;
};

template <class T, template <class...> class Template>
inline constexpr bool is_made_from = false;
template <class... Parts, template <class...> class Template>
inline constexpr bool is_made_from<Template<Parts...>, Template> = true;

enum class cover_kind : std::uint8_t {
  nothing,
  /// Only its own bytes, as far as can be seen.
  bytes,
  /// It may point anywhere.
  opaque_view,
  declared,
  rows,
  pointer,
  smart_pointer,
  reference,
  buffer,
  buffer_view,
  container,
  range_view,
  /// A tuple, an optional, a variant or an aggregate.
  parts,
};

template <class T>
consteval cover_kind cover_kind_of() {
  // NOLINTBEGIN(bugprone-branch-clone): the order matters.
  if constexpr (std::is_pointer_v<T>) {
    return cover_kind::pointer;
  } else if constexpr (std::is_function_v<T>) {
    return cover_kind::nothing;
  } else if constexpr (!complete<T> || std::is_scalar_v<T>) {
    return cover_kind::bytes;
  } else if constexpr (says_what_it_covers<T>) {
    return cover_kind::declared;
  } else if constexpr (synchronises<T> || std::is_empty_v<T>) {
    return cover_kind::nothing;
  } else if constexpr (is_made_from<T, strided>) {
    return cover_kind::rows;
  } else if constexpr (buffer_like<T>) {
    return std::is_copy_constructible_v<T> ? cover_kind::buffer_view : cover_kind::buffer;
  } else if constexpr (is_made_from<T, std::reference_wrapper>) {
    return cover_kind::reference;
  } else if constexpr (smart_pointer<T>) {
    return cover_kind::smart_pointer;
  } else if constexpr (walkable<T>) {
    return container<T> ? cover_kind::container : cover_kind::range_view;
  } else if constexpr (is_made_from<T, std::tuple> || is_made_from<T, std::pair> ||
                       is_made_from<T, std::optional> || is_made_from<T, std::variant> ||
                       decomposable<T>) {
    return cover_kind::parts;
  } else if constexpr (pointer_free<T> || (callable<T> && !std::is_aggregate_v<T>)) {
    return cover_kind::bytes;
  } else {
    return std::is_trivially_destructible_v<T> || std::is_aggregate_v<T> ||
                   requires(const T& whole) { *whole.data(); }
               ? cover_kind::opaque_view
               : cover_kind::bytes;
  }
  // NOLINTEND(bugprone-branch-clone)
}

/// Calls `visit` with each part, as a constant unless it is a reference.
template <class T, class Visit>
void for_each_part(const T& whole, const Visit& visit) {
  const auto all = [&](auto&... each) { (visit(each), ...); };
  if constexpr (is_made_from<T, std::optional>) {
    if (whole) visit(*whole);
  } else if constexpr (is_made_from<T, std::variant>) {
    if (!whole.valueless_by_exception()) std::visit(visit, whole);
  } else if constexpr (decomposable<T>) {
    with_fields(
        whole, [&]<class... Fields>(
                   std::tuple<Fields...>* /*types*/,
                   std::conditional_t<std::is_reference_v<Fields>, Fields, const Fields>&... each) {
          all(each...);
        });
  } else {
    std::apply(all, whole);
  }
}

/// What a type leads to. Of two parts, the greater counts.
enum class reach : std::uint8_t {
  nothing,
  own_bytes,
  /// Memory that it owns, which holds plain data; or owners in turn.
  plain_contents,
  nested_contents,
  /// Memory that it does not own, or parts that differ in how they are tracked.
  other,
};

template <class Qualified, int Depth = 0>
consteval reach reach_of();

template <int Depth, class... Parts>
consteval reach reach_of_all() {
  constexpr reach least = std::min({reach::other, reach_of<Parts, Depth>()...});
  constexpr reach most = std::max({reach::nothing, reach_of<Parts, Depth>()...});
  return least == reach::nothing && most != reach::nothing ? reach::other : most;
}

struct types_only {
  template <class Types, class... Fields>
  Types* operator()(Types* types, const Fields&... /*fields*/) const {
    return types;
  }
};

template <class Qualified, int Depth>
consteval reach reach_of() {
  using T = std::remove_cv_t<Qualified>;
  // NOLINTBEGIN(bugprone-branch-clone): each test keeps some types from the next.
  if constexpr (std::is_reference_v<T> || Depth > 8) {
    return reach::other;
  } else if constexpr (constexpr cover_kind kind = cover_kind_of<T>();
                       kind == cover_kind::nothing) {
    return reach::nothing;
  } else if constexpr (kind == cover_kind::bytes) {
    return reach::own_bytes;
  } else if constexpr (kind == cover_kind::buffer) {
    return reach::plain_contents;
  } else if constexpr (kind == cover_kind::container) {
    constexpr reach inner = reach_of<element_of<T>, Depth + 1>();
    if (tuple_like<T> || std::is_array_v<T> || inner == reach::nothing || inner == reach::other)
      return inner;
    return inner == reach::own_bytes ? reach::plain_contents : reach::nested_contents;
  } else if constexpr (kind != cover_kind::parts) {
    return reach::other;
  } else if constexpr (pointer_free<T>) {
    return reach::own_bytes;
  } else if constexpr (!decomposable<T>) {
    return []<template <class...> class Whole, class... Parts>(Whole<Parts...>*) {
      return reach_of_all<Depth + 1, Parts...>();
    }(static_cast<T*>(nullptr));
  } else {
    return []<class... Parts>(std::tuple<Parts...>*) {
      return reach_of_all<Depth + 1, Parts...>();
    }(decltype(with_fields(std::declval<const T&>(), types_only()))());
  }
  // NOLINTEND(bugprone-branch-clone)
}

}  // namespace ec::detail
