// Looking inside bundles, and choosing a variant by hand. See docs/introspection.md.
#pragma once

#include <chrono>
#include <ec/bound_call.hpp>
#include <ec/bundle.hpp>
#include <ec/detail/buffer_range.hpp>
#include <ec/detail/members.hpp>
#include <ec/detail/once.hpp>
#include <ec/detail/selection.hpp>
#include <ec/detail/shortcuts.hpp>
#include <ec/explanation.hpp>
#include <ec/preparation.hpp>
#include <ec/variant.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ec {

/// What can be asked of a bundle without knowing its signature.
class EC_API any_bundle {
 public:
  explicit any_bundle(detail::bundle_state& state);

  /// "stats::sum"
  [[nodiscard]] const std::string& name() const;
  /// "stats::sum(std::span<const float>)"
  [[nodiscard]] const std::string& id() const;
  [[nodiscard]] ec::location location() const;
  /// The text of EC_METRIC, or empty.
  [[nodiscard]] std::string_view metric() const;
  /// In the order in which a call tries them, where no plan says otherwise.
  [[nodiscard]] std::vector<variant> variants() const;
  /// The variant with this name, which may be qualified. Throws `std::invalid_argument`.
  [[nodiscard]] variant find(std::string_view name) const;
  /// As `explain`, from the configuration alone: input and resource clauses count as holding.
  [[nodiscard]] explanation explain_configuration() const;

  /// For the runtime.
  [[nodiscard]] detail::bundle_state& state() const { return *state_; }

  friend bool operator==(const any_bundle&, const any_bundle&) = default;

 protected:
  friend class bound_call;

  [[nodiscard]] std::vector<variant> applicable_to(detail::arguments args) const;
  [[nodiscard]] variant select_for(detail::arguments args) const;
  [[nodiscard]] variant select_into(detail::arguments args, detail::lease& held) const;
  [[nodiscard]] preparation prepare_for(detail::arguments args,
                                        std::span<const detail::buffer_range> buffers) const;
  [[nodiscard]] explanation explain_for(detail::arguments args) const;
  [[nodiscard]] std::optional<std::chrono::duration<double>> estimate_for(
      const variant& which, detail::arguments args) const;
  [[nodiscard]] detail::selection restricted_to(const variant& only) const;
  /// Points to a pointer to a function.
  [[nodiscard]] const void* resolved(const variant& chosen) const;

  /// Null while the runtime must see every call.
  [[nodiscard]] const detail::shortcuts* quick() const {
    return record_->quick.load(std::memory_order_acquire);
  }

  [[nodiscard]] variant select_quickly(detail::arguments args) const {
    const detail::shortcuts* ways = quick();
    if (ways != nullptr && ways->strategies == 0 &&
        !record_->detoured.load(std::memory_order_relaxed)) [[likely]] {
      if (const detail::shortcut* found = ways->first(args)) return variant(*found->state);
    }
    return select_for(args);
  }

 private:
  /// Throws `std::invalid_argument` if it is another bundle's.
  [[nodiscard]] const detail::variant_state& own(const variant& which) const;

  detail::bundle_state* state_;
  const detail::bundle_record* record_;
};

template <class Signature>
class bundle;

/// The questions run no variant, move from no argument, and lease nothing. So an answer may be out
/// of date by the time that it is used.
template <class Result, class... Params>
class bundle<Result(Params...)> : public any_bundle {
 public:
  using any_bundle::any_bundle;

  /// The variants that could run now, best first.
  [[nodiscard]] std::vector<variant> applicable(detail::observed<Params>... args) const {
    return applicable_to(detail::addresses(args...).data());
  }

  /// The variant that a call would try first. Throws `ec::no_variant`.
  [[nodiscard]] variant select(detail::observed<Params>... args) const {
    return select_quickly(detail::addresses(args...).data());
  }

  /// A plain pointer to that variant, to take out of a loop. It is right for any arguments: where
  /// the variant's input clauses fail, it goes on to the bundle. For a variant that leases, may
  /// decline or tests a setting, it is the bundle.
  [[nodiscard]] auto resolve(detail::observed<Params>... args) const -> Result (*)(Params...) {
    return *static_cast<Result (*const*)(Params...)>(resolved(select(args...)));
  }

  /// Each variant, and what ruled it out.
  [[nodiscard]] explanation explain(detail::observed<Params>... args) const {
    return explain_for(detail::addresses(args...).data());
  }

  /// How long `which` would take, by the plan, on the resources that it could have now. Nothing if
  /// it has not been measured. Throws `std::invalid_argument` if it belongs to another bundle.
  [[nodiscard]] std::optional<std::chrono::duration<double>> estimate(
      const variant& which, detail::observed<Params>... args) const {
    return estimate_for(which, detail::addresses(args...).data());
  }

  /// Decides now. If the choice is a device variant, starts building its programs, and uploading
  /// the `ec::buffer`s among the arguments, in the background. A generator is compiled before
  /// this returns. Throws `ec::no_variant`.
  preparation prepare(detail::observed<Params>... args) const {
    const std::array<detail::buffer_range, sizeof...(Params)> buffers{
        detail::range_if_buffer(args)...};
    return prepare_for(detail::addresses(args...).data(), buffers);
  }

  /// A call to be run later. It owns its arguments, except lvalues given for reference parameters;
  /// those, and whatever a span or a pointer refers to, must outlive it. An `ec::buffer` may be
  /// given for a span, and an argument may be marked with `ec::commutes` or `ec::unordered`.
  template <class... Args>
    requires(sizeof...(Args) == sizeof...(Params) && (detail::bindable<Args, Params> && ...))
  [[nodiscard]] bound<Result> bind(Args&&... args) const {
    using kept = detail::bound_state<Result(Params...), Args...>;
    return bound<Result>(std::make_shared<kept>(state(), std::forward<Args>(args)...));
  }

  /// Runs `chosen` with its resources. Throws `ec::no_variant` if it cannot run or declines, and
  /// `std::invalid_argument` if it belongs to another bundle.
  Result call(const variant& chosen, Params... args) const {
    if (const detail::shortcuts* ways = quick()) [[likely]] {
      if (const auto* found = ways->only(chosen.state(), detail::addresses(args...).data()))
        return detail::invoker<Result(Params...)>::jump(*found->record, args...);
    }
    return call_with_lease(chosen, args...);
  }

 private:
  EC_DETAIL_CATCHING [[gnu::noinline]] Result call_with_lease(const variant& chosen,
                                                              Params&... args) const {
    detail::selection choice = restricted_to(chosen);
    return detail::run<Result, Params...>(choice, args...);
  }
};

/// Every bundle that is loaded, sorted by id.
EC_API std::vector<any_bundle> bundles();

namespace detail {

/// Throws `std::invalid_argument` if no bundle has this address.
EC_API bundle_state& bundle_at(const void* address);

/// The signature of a bundle. That of a member has the object first.
template <class Result, class... Params>
auto plain_form(Result (*)(Params...)) -> Result (*)(Params...);
#define EC_DETAIL_PLAIN_FORM(qualifiers, object)        \
  template <class Result, class Class, class... Params> \
  auto plain_form(Result (Class::*)(Params...) qualifiers)->Result (*)(object, Params...);
EC_DETAIL_PLAIN_FORM(, Class&)
EC_DETAIL_PLAIN_FORM(&, Class&)
EC_DETAIL_PLAIN_FORM(&&, Class&&)
EC_DETAIL_PLAIN_FORM(const, const Class&)
EC_DETAIL_PLAIN_FORM(const&, const Class&)
EC_DETAIL_PLAIN_FORM(const&&, const Class&&)
#undef EC_DETAIL_PLAIN_FORM

template <auto Function>
auto handle_to() {
  return bundle<std::remove_pointer_t<decltype(plain_form(Function))>>(
      bundle_at(identity_of<Function>()));
}

}  // namespace detail

/// `ec::bundle_of<stats::sum>()`, `ec::bundle_of<dot<float>>()` or `ec::bundle_of<&filter::run>()`
template <auto Function>
const auto& bundle_of() {
  return std::as_const(detail::once([] { return detail::handle_to<Function>(); }));
}

/// Calls a bundle with `ec::buffer`s for its spans, so that data can stay on a device between
/// calls. See docs/data-movement.md.
template <auto Function, class... Args>
decltype(auto) call(Args&&... args) {
  const auto once = bundle_of<Function>().bind(std::forward<Args>(args)...);
  once.run();
  return [&]<class Result>(const bound<Result>&) -> Result {
    if constexpr (std::is_void_v<Result>) {
      once.get();
    } else {
      return std::forward<Result>(once.get());
    }
  }(once);
}

/// For an overloaded name: `ec::bundle_of<float(std::span<const float>), stats::sum>()`
template <class Signature, Signature* Function>
const auto& bundle_of() {
  return bundle_of<Function>();
}

/// For an overloaded member: `ec::bundle_of<void (filter::*)(int) const, &filter::run>()`
template <class Pointer, Pointer Member>
  requires std::is_member_function_pointer_v<Pointer>
const auto& bundle_of() {
  return bundle_of<Member>();
}

}  // namespace ec
