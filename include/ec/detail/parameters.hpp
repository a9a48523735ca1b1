#pragma once

#include <type_traits>

namespace ec::detail {

/// Lets generated code put a name after any type, such as `void (*)(int)`.
template <class T>
using same = T;

/// How a clause sees a parameter: read-only, unless the caller passed a mutable reference.
template <class T>
using observed =
    std::conditional_t<std::is_lvalue_reference_v<T>, T, const std::remove_reference_t<T>&>;

/// One of a call's arguments, from its address.
template <class Param>
observed<Param> argument_at(const void* address) {
  return *static_cast<std::remove_reference_t<Param>*>(const_cast<void*>(address));
}

}  // namespace ec::detail
