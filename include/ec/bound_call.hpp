// A call with its arguments, which a scheduler can keep beside those of any other bundle, and run
// when and where it likes. `bundle::bind` makes one. See docs/own-scheduler.md.
#pragma once

#include <ec/detail/call_state.hpp>
#include <ec/explanation.hpp>
#include <ec/option.hpp>

namespace ec {
namespace detail {
struct reserved;
}

class any_bundle;  // <ec/introspect.hpp>

/// A variant's resources, held until it is run or destroyed, on any thread. One that is made inside
/// a variant or a `resource_limit` draws on that, and must end before it.
class EC_API reservation {
 public:
  reservation(reservation&& other) noexcept;
  reservation& operator=(reservation&& other) noexcept;
  ~reservation();

  [[nodiscard]] const ec::variant& variant() const { return variant_; }

 private:
  friend class bound_call;
  reservation(ec::variant of, std::unique_ptr<detail::reserved> held);

  ec::variant variant_;
  /// Null if the variant leases nothing.
  std::unique_ptr<detail::reserved> held_;
};

/// A handle: copies are the same call, which ends once. Any thread may wait for it and read the
/// result, but one at a time may do anything else. Questions about a call that has ended, or is
/// running, throw `std::logic_error`, and so does running it again.
class EC_API bound_call {
 public:
  explicit bound_call(std::shared_ptr<detail::call_state> state) : state_(std::move(state)) {}

  [[nodiscard]] any_bundle bundle() const;
  /// The values of EC_METRIC and EC_PLAN_KEY, if the bundle has them.
  [[nodiscard]] std::optional<double> metric() const;
  [[nodiscard]] std::optional<double> key() const;

  /// In the order in which a call would try them, less variants that have declined this call.
  [[nodiscard]] std::vector<option> options() const;
  /// The same, in storage that can be used again.
  void options(std::vector<option>& into) const;

  // As for a bundle.
  [[nodiscard]] std::vector<variant> applicable() const;
  [[nodiscard]] explanation explain() const;
  [[nodiscard]] std::optional<std::chrono::duration<double>> estimate(const variant& which) const;

  /// Nothing if it cannot run now. It never waits; see `resource_watch`. If it could not run even
  /// with nothing leased, the variant counts as having declined.
  [[nodiscard]] std::optional<reservation> reserve(const option& wanted) const;
  [[nodiscard]] std::optional<reservation> reserve(const variant& wanted) const;

  /// Runs it on this thread, and then frees the resources. True if the call has ended, with a
  /// result or an exception. False if the variant declined, and another may be tried.
  bool run(reservation reserved) const;
  /// Ends the call as a plain call would; if nothing can run, with `ec::no_variant`.
  void run() const;
  /// Ends it with this exception, and runs nothing.
  void fail(std::exception_ptr why) const;

  [[nodiscard]] bool done() const;
  void wait() const;
  /// Waits. Null if the call has returned.
  [[nodiscard]] std::exception_ptr exception() const;

  /// Waits, and gives the result, which lives as long as any handle; or throws what the call threw.
  /// Throws `std::bad_cast` if that is not the bundle's result type.
  template <class Result = void>
  std::add_lvalue_reference_t<Result> get() const {
    if (const std::exception_ptr thrown = exception()) std::rethrow_exception(thrown);
    if constexpr (!std::is_void_v<Result>) {
      if (state_->result_type != typeid(detail::call_result<Result>)) throw std::bad_cast();
      return static_cast<detail::call_result<Result>&>(*state_).value();
    }
  }

  /// For the runtime.
  [[nodiscard]] const std::shared_ptr<detail::call_state>& state() const { return state_; }

  friend bool operator==(const bound_call&, const bound_call&) = default;

 private:
  std::shared_ptr<detail::call_state> state_;
};

/// One that knows its result type.
template <class Result>
class bound : public bound_call {
 public:
  using bound_call::bound_call;

  template <class As = Result>
  std::add_lvalue_reference_t<As> get() const {
    return bound_call::get<As>();
  }
};

}  // namespace ec
