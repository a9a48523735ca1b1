// Devices get their rows end to end. These make a packed copy only of a view that needs one.
#pragma once

#include "variants/common/shapes.hpp"

namespace ec::lib::detail {

template <class View>
bool is_packed(View view) {
  return as_image(view).stride == as_image(view).width || as_image(view).height == 1;
}

template <class View>
std::size_t bytes_in(View view) {
  return as_image(view).width * as_image(view).height * sizeof(typename View::value_type);
}

template <class View>
class staged_input {
  using element = typename View::value_type;

 public:
  explicit staged_input(View view) : view_(view) {
    if (!is_packed(view)) copy_ = detach(view_);
  }

  [[nodiscard]] std::span<const element> elements() const {
    return {as_image(view_).data, bytes_in(view_) / sizeof(element)};
  }

 private:
  View view_;
  scratch<element> copy_;
};

template <class View>
class staged_output {
  using element = typename View::value_type;

 public:
  /// A read-back that fails half way must leave the inputs whole for the next variant, so it does
  /// not go straight to a view that overlaps one.
  template <class... Inputs>
  explicit staged_output(View view, Inputs... inputs) : view_(view) {
    if (!is_packed(view) || (overlap(view, inputs) || ...)) copy_ = scratch<element>(size());
  }

  [[nodiscard]] std::span<element> elements() const {
    return {copy_.data() != nullptr ? copy_.data() : as_image(view_).data, size()};
  }

  [[nodiscard]] View view() const { return view_; }

  /// After the job has committed.
  void deliver() const {
    if (copy_.data() != nullptr) copy_rows(packed_at(copy_.data(), view_), view_);
  }

 private:
  [[nodiscard]] std::size_t size() const { return bytes_in(view_) / sizeof(element); }

  View view_;
  scratch<element> copy_;
};

}  // namespace ec::lib::detail
