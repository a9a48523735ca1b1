// What every variant does before it starts: refuse bad shapes, and move an input out of the way of
// an output that overlaps it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ec/lib/views.hpp>
#include <initializer_list>
#include <span>

#include "variants/common/scratch.hpp"

namespace ec::lib::detail {

using gray_in = image_view<const std::uint8_t>;
using gray_out = image_view<std::uint8_t>;

/// Throws `std::invalid_argument` with "ec::lib::FUNCTION: " and the text, in which each "{}"
/// stands for the next of the numbers.
[[noreturn]] void refuse(const char* function, const char* text,
                         std::initializer_list<std::size_t> numbers = {});

[[noreturn]] void refuse_view(const char* function, const char* name, std::size_t row_length,
                              std::size_t stride);

/// Images, matrices and spans are all rows of elements.
template <class T>
image_view<T> as_image(image_view<T> view) {
  return view;
}
template <class T>
image_view<T> as_image(matrix_view<T> view) {
  return {view.data, view.columns, view.rows, view.stride};
}
template <class T>
image_view<T> as_image(std::span<T> values) {
  return {values.data(), values.size(), 1};
}

/// A view of the same shape, whose rows lie end to end at `data`.
template <class T>
image_view<T> packed_at(T* data, image_view<T> like) {
  return {data, like.width, like.height};
}
template <class T>
matrix_view<T> packed_at(T* data, matrix_view<T> like) {
  return {data, like.rows, like.columns};
}
template <class T>
std::span<T> packed_at(T* data, std::span<T> like) {
  return {data, like.size()};
}

template <class View>
void check_view(const char* function, const char* name, View view) {
  const auto rows = as_image(view);
  if ((rows.stride < rows.width || rows.data == nullptr) && !rows.empty()) [[unlikely]] {
    refuse_view(function, name, rows.width, rows.stride);
  }
}

/// For a filter whose output has the size of its input.
template <class T>
void check_same_size(const char* function, image_view<const T> in, image_view<T> out) {
  check_view(function, "in", in);
  check_view(function, "out", out);
  if (in.width != out.width || in.height != out.height) {
    refuse(function, "in is {}x{}, but out is {}x{}", {in.width, in.height, out.width, out.height});
  }
}

template <class From, class To>
void copy_rows(From from, To to) {
  const auto source = as_image(from);
  if (source.empty()) return;
  for (std::size_t y = 0; y < source.height; ++y) {
    std::copy_n(source.row(y), source.width, as_image(to).row(y));
  }
}

/// By the first and last element of each, so views whose rows interleave count as overlapping.
template <class A, class B>
bool overlap(A a, B b) {
  const auto starts_before_end = [](auto one, auto other) {
    return reinterpret_cast<std::uintptr_t>(one.data) <
           reinterpret_cast<std::uintptr_t>(other.row(other.height - 1) + other.width);
  };
  return !as_image(a).empty() && !as_image(b).empty() &&
         starts_before_end(as_image(a), as_image(b)) && starts_before_end(as_image(b), as_image(a));
}

/// Points `view` at a packed copy of its elements, and returns that.
template <class View>
[[gnu::noinline]] auto detach(View& view) {
  using element = typename View::value_type;
  const auto rows = as_image(view);
  scratch<element> copy(rows.width * rows.height);
  copy_rows(rows, image_view<element>{copy.data(), rows.width, rows.height});
  view = packed_at<const element>(copy.data(), view);
  return copy;
}

/// Detaches `in` if it overlaps `out`. The result must live for as long as `in` is read.
template <class In, class Out>
[[nodiscard]] auto keep_clear(In& in, Out out) {
  return overlap(in, out) ? detach(in) : scratch<typename In::value_type>();
}

}  // namespace ec::lib::detail
