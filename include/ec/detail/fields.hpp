// The fields of any aggregate that can be taken apart. Boost.PFR binds each to a mutable reference,
// which for a bit-field is an error that no trait foresees; and `bind` must take every type.
#pragma once

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <ec/detail/shapes.hpp>

namespace ec::detail {

template <class Whole>
struct any_but_union {
  template <class Field>
    requires(!std::is_union_v<Field> && !std::is_same_v<std::remove_cv_t<Field>, Whole> &&
             std::is_copy_constructible_v<Whole>)
  operator Field&() const;
  template <class Field>
    requires(!std::is_union_v<Field> && !std::is_same_v<std::remove_cv_t<Field>, Whole> &&
             !std::is_copy_constructible_v<Whole>)
  operator Field() const;
};

/// Zero if there is no telling. It is as `counts_agree`, for fields that may be references.
template <class T, class... Fields>
consteval std::size_t field_count() {
  using next = any_but_union<T>;
  if constexpr (sizeof...(Fields) == 24) {
    return 0;
  } else if constexpr (std::is_constructible_v<T, Fields..., next> && !requires {
                         T{Fields{}..., next{}, any_field{}};
                       } && !std::is_constructible_v<T, Fields..., next, next>) {
    return sizeof...(Fields) + 1;
  } else {
    return field_count<T, Fields..., next>();
  }
}

/// Not a packed one that could be copied, whose fields would be.
template <class T>
concept decomposable = std::is_class_v<T> && std::is_aggregate_v<T> && !tuple_like<T> &&
                       (alignof(T) >= alignof(void*) || !std::is_copy_constructible_v<T>) &&
                       !requires { T{any_base<T>{}}; } && field_count<T>() != 0;

/// Gives `visit(types, fields...)`, where `types` is a null pointer to a tuple of their types. A
/// field is a constant unless it is a reference.
template <decomposable T, class Visit>
auto with_fields(const T& whole, const Visit& visit) {
#define EC_DETAIL_TYPE(z, n, unused) decltype(field##n)
#define EC_DETAIL_FIELDS(z, count, unused)                                               \
  if constexpr (field_count<T>() == (count)) {                                           \
    const auto& [BOOST_PP_ENUM_PARAMS_Z(z, count, field)] = whole;                       \
    using types = std::tuple<BOOST_PP_ENUM_##z(count, EC_DETAIL_TYPE, ~)>;               \
    return visit(static_cast<types*>(nullptr), BOOST_PP_ENUM_PARAMS_Z(z, count, field)); \
  }
  BOOST_PP_REPEAT_FROM_TO(1, 25, EC_DETAIL_FIELDS, ~)
#undef EC_DETAIL_FIELDS
#undef EC_DETAIL_TYPE
}

}  // namespace ec::detail
