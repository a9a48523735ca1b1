// Marks for arguments of `bundle::bind`, which change how tasks are ordered. See
// docs/scheduling.md.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace ec {
namespace detail {

enum class ordering : std::uint8_t { serial, commuting, none };

template <ordering How, class Given>
struct marked {
  Given&& value;
};

/// What was given to `bind`, less any mark.
template <class Given>
struct unmarked {
  using type = Given;
  static constexpr ordering how = ordering::serial;
  static Given&& of(Given&& given) { return std::forward<Given>(given); }
};

template <ordering How, class Given>
struct unmarked<marked<How, Given>> {
  using type = Given;
  static constexpr ordering how = How;
  static Given&& of(marked<How, Given>&& given) { return std::forward<Given>(given.value); }
};

}  // namespace detail

/// Tasks that mark the same argument so run one at a time, in any order.
template <class Given>
[[nodiscard]] detail::marked<detail::ordering::commuting, Given> commutes(Given&& argument) {
  return {std::forward<Given>(argument)};
}

/// No task waits for another on account of this argument.
template <class Given>
[[nodiscard]] detail::marked<detail::ordering::none, Given> unordered(Given&& argument) {
  return {std::forward<Given>(argument)};
}

}  // namespace ec
