// doctest, and a few checks on text.
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <string_view>

namespace test {

/// `CHECK(text == has("part"))` prints both sides when it fails.
struct has {
  explicit has(std::string wanted) : part(std::move(wanted)) {}
  std::string part;

  friend bool operator==(std::string_view text, const has& wanted) {
    return text.find(wanted.part) != std::string_view::npos;
  }
  friend std::ostream& operator<<(std::ostream& out, const has& wanted) {
    return out << "..." << wanted.part << "...";
  }
};

/// The `what()` of the exception of this type that `action` throws.
template <class Exception, class Action>
std::string message_of(const Action& action) {
  try {
    action();
  } catch (const Exception& failure) {
    return failure.what();
  }
  return "(nothing was thrown)";
}

/// The elements, as printed, with spaces between them.
template <class Range>
std::string joined(const Range& range) {
  std::string text;
  for (const auto& each : range) {
    if constexpr (requires { each.name(); }) {
      text += (text.empty() ? "" : " ") + each.name();
    } else {
      text += (text.empty() ? "" : " ") + std::string(each);
    }
  }
  return text;
}

}  // namespace test
