// The general way to choose and run a variant, behind the generated `if` chain and `call`.
#pragma once

#include <array>
#include <chrono>
#include <ec/detail/invoker.hpp>
#include <ec/detail/lease.hpp>
#include <ec/detail/parameters.hpp>
#include <ec/errors.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

// Without exceptions some templates mean something else, so the linker must not mix the two.
#ifdef __cpp_exceptions
#define EC_DETAIL_CATCHES true
#define EC_DETAIL_CATCHING
#else
#define EC_DETAIL_CATCHES false
#define EC_DETAIL_CATCHING [[gnu::abi_tag("no_exceptions")]]
#endif

namespace ec::detail {

/// The addresses of a call's arguments.
template <class... Args>
std::array<const void*, sizeof...(Args)> addresses(const Args&... args) {
  return {std::addressof(args)...};
}

class strategy_frame;
struct variant_state;

struct decline {
  const variant_record* variant;
  std::string why;
};

/// What a strategy has said of a call, which is thus not asked again.
struct answer {
  std::string_view name{};
  /// Null if none has been asked.
  const char* strategy = nullptr;
  strategy_frame* scope = nullptr;
};

/// One call's walk down the ranking. It allocates only to trace, to note a decline, or to throw.
class selection : immovable {
 public:
  /// With `only`, no other variant is considered.
  explicit selection(bundle_record& bundle, const variant_record* only = nullptr)
      : bundle_(bundle), only_(only) {}
  selection(bundle_record& bundle, const answer& given)
      : bundle_(bundle), only_(nullptr), answer_(given) {}
  EC_API ~selection();

  EC_API void note_decline(const variant_record& variant, const declined& why);

  /// For a bound call: takes up where it left off, and has `only` lease within `bounds`, if given.
  void resume(const std::vector<decline>& declines, const lease_bounds* bounds) {
    declines_ = declines;
    bounds_ = bounds;
  }

  /// Lives while one variant runs: the best that can, and that has not declined.
  class turn : immovable {
   public:
    /// Throws `ec::no_variant` if there is none.
    EC_API turn(selection& choice, arguments args);
    EC_API ~turn();

    lease held;
    const variant_record& variant;

   private:
    selection& choice_;
  };

 private:
  const variant_record& next(arguments args, lease& held);
  const variant_record& walk(arguments args, lease& held);
  void begin_run(const variant_state& chosen, arguments args, strategy_frame* steering);
  void end_run() noexcept;

  bundle_record& bundle_;
  const variant_record* only_;
  answer answer_;
  const lease_bounds* bounds_ = nullptr;
  std::vector<decline> declines_;
  strategy_frame* suspended_ = nullptr;

  // Set only while there are observers.
  const variant_state* observed_ = nullptr;
  std::optional<double> metric_;
  std::chrono::steady_clock::time_point start_;
  int exceptions_ = 0;
};

/// As `run`, for a scalar result or none. It leaves little code to each signature.
EC_API void run_erased(bundle_record& bundle, arguments args, erased_call call, void* result);

/// Runs variants until one does not decline.
template <class Result, class... Params>
EC_DETAIL_CATCHING Result run(selection& choice, std::type_identity_t<Params>&... args) {
  const auto erased = addresses(args...);
  for (;;) {
    selection::turn now(choice, erased.data());
    const auto invoke = invoker<Result(Params...)>::of(now.variant);
#ifdef __cpp_exceptions
    if (now.variant.may_decline) {
      try {
        return invoke(now.held, args...);
      } catch (const declined& why) {
        choice.note_decline(now.variant, why);
        continue;
      }
    }
#endif
    return invoke(now.held, args...);
  }
}

}  // namespace ec::detail
