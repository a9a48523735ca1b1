// An access pattern with its numbers filled in.
#pragma once

#include <array>

#include "loops/access_pattern.hpp"

namespace ec::detail::loops {

__extension__ using wide = __int128;

/// Both ends are included.
struct interval {
  wide least;
  wide most;
};

class footprint {
 public:
  footprint(const access_pattern& of, const std::int64_t* numbers);

  [[nodiscard]] std::int64_t value(number given) const {
    return static_cast<std::int64_t>(value_of(given, numbers_));
  }

  [[nodiscard]] interval bytes_of(const access& one) const;

  /// No form is so long that sums of them overflow. The tests below need that.
  [[nodiscard]] bool is_short() const;
  /// Nor does anything wrap around. Only then do the forms say what is touched.
  [[nodiscard]] bool is_sound() const;

  /// A pair that may meet at different values of the variable, whatever the others' are; or null.
  [[nodiscard]] const access_pair* conflict_across(std::uint32_t variable) const;

  /// For each variable.
  std::array<std::int64_t, most_variables> last;

 private:
  [[nodiscard]] interval range_of(const form& given) const;
  [[nodiscard]] bool may_meet(const access& a, const access& b, std::uint32_t across) const;

  const access_pattern& pattern_;
  const std::int64_t* numbers_;
};

}  // namespace ec::detail::loops
