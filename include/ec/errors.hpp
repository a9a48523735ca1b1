// The exceptions of dispatch.
#pragma once

#include <ec/detail/api.hpp>
#include <exception>
#include <string_view>

namespace ec {

/// The base of ecbundle's exceptions. (std::runtime_error would put <string> in every caller.)
class EC_API error : public std::exception {
 public:
  explicit error(std::string_view message);
  error(const error& other) noexcept;
  error& operator=(const error& other) noexcept;
  ~error() override;

  [[nodiscard]] const char* what() const noexcept override;

 private:
  struct shared_text;
  shared_text* text_;
};

/// Thrown by an EC_MAY_DECLINE variant that has not changed its arguments: the next variant runs.
class EC_API declined : public error {
 public:
  explicit declined(std::string_view why = "no reason given") : error(why) {}
};

/// No variant could run. `what()` says what ruled out each of them.
class EC_API no_variant : public error {
 public:
  using error::error;
};

/// A device failed while it held the only right copy of some data, so no other variant can take
/// over.
class EC_API data_lost : public error {
 public:
  using error::error;
};

}  // namespace ec
