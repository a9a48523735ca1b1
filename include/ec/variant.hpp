#pragma once

#include <ec/detail/api.hpp>
#include <ec/location.hpp>
#include <iosfwd>
#include <string>
#include <vector>

namespace ec {
namespace detail {
struct variant_state;
}

/// A handle to one implementation of a bundle: cheap to copy, and valid while its code is loaded.
class EC_API variant {
 public:
  explicit variant(const detail::variant_state& state) : state_(&state) {}

  /// "sum_avx2", qualified only as far as it takes to be unique in its bundle.
  [[nodiscard]] const std::string& name() const;
  /// The qualified name and the parameter types: unique in the process.
  [[nodiscard]] const std::string& id() const;
  [[nodiscard]] const std::vector<std::string>& traits() const;
  /// Each clause, with macros expanded; first those that a target attribute adds.
  [[nodiscard]] const std::vector<std::string>& requirements() const;
  [[nodiscard]] ec::location location() const;
  [[nodiscard]] int rank() const;
  [[nodiscard]] bool may_decline() const;

  /// For the runtime.
  [[nodiscard]] const detail::variant_state& state() const { return *state_; }

  friend bool operator==(const variant&, const variant&) = default;

 private:
  friend class any_bundle;
  const detail::variant_state* state_;
};

/// Writes the name.
EC_API std::ostream& operator<<(std::ostream& out, const variant& named);

}  // namespace ec
