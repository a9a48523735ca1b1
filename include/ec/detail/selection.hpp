// The general way to choose and run a variant, behind the generated `if` chain and `call`.
#pragma once

#include <array>
#include <ec/detail/lease.hpp>
#include <ec/detail/parameters.hpp>
#include <ec/detail/records.hpp>
#include <ec/errors.hpp>
#include <memory>
#include <string>
#include <vector>

namespace ec::detail {

/// The addresses of a call's arguments.
template <class... Args>
std::array<const void*, sizeof...(Args)> addresses(const Args&... args) {
  return {std::addressof(args)...};
}

struct decline {
  const variant_record* variant;
  std::string why;
};

/// One call's walk down the ranking. It allocates only to trace, to note a decline, or to throw.
class selection {
 public:
  /// With `only`, no other variant is considered.
  explicit selection(bundle_record& bundle, const variant_record* only = nullptr)
      : bundle_(bundle), only_(only) {}

  /// The best variant that can run and has not declined, with its resources in `held`.
  /// Throws `ec::no_variant` if there is none.
  EC_API const variant_record& next(arguments args, lease& held);

  EC_API void note_decline(const variant_record& variant, const declined& why);

 private:
  bundle_record& bundle_;
  const variant_record* only_;
  std::vector<decline> declines_;
};

/// Runs variants until one does not decline.
template <class Result, class... Args>
Result run(selection& choice, Args&... args) {
  using invoker = Result (*)(frame&, Args&...);
  const auto erased = addresses(args...);
  for (;;) {
    lease held;
    const variant_record& variant = choice.next(erased.data(), held);
    const invoker invoke = *static_cast<const invoker*>(variant.invoker);
    if (!variant.may_decline) return invoke(held, args...);
    try {
      return invoke(held, args...);
    } catch (const declined& why) {
      choice.note_decline(variant, why);
    }
  }
}

}  // namespace ec::detail
