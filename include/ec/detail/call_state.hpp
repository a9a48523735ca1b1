// The arguments and the result of a bound call.
#pragma once

#include <ec/detail/buffer_range.hpp>
#include <ec/detail/cover.hpp>
#include <ec/detail/selection.hpp>
#include <ec/ordering.hpp>
#include <exception>
#include <optional>
#include <tuple>
#include <typeinfo>

namespace ec::detail {

class call_state;
struct task_failure;  // scheduling/task_node.hpp

/// Hears that a call is about to end, while its arguments are still there.
class call_listener {
 public:
  virtual void before_end(const call_state& call) noexcept = 0;

 protected:
  ~call_listener() = default;
};

class call_state : immovable {
 public:
  call_state(bundle_state& of, const std::type_info& result) : bundle(of), result_type(result) {}
  virtual ~call_state() = default;

  /// Keeps the result.
  virtual void invoke(const variant_record& variant, frame& held) = 0;
  /// The `ec::buffer`s among the arguments, as they are now.
  [[nodiscard]] virtual std::vector<buffer_argument> buffers() const = 0;
  /// Adds what the arguments cover.
  virtual void cover(footprint& into) const = 0;

  bundle_state& bundle;
  const std::type_info& result_type;
  arguments args = nullptr;
  std::vector<decline> declines;
  std::exception_ptr failure;
  std::shared_ptr<call_listener> listener;
  /// For a task that has failed: what that means for others. Set before it ends.
  std::shared_ptr<task_failure> cause;
  /// A futex word: see scheduling/bound/running.hpp.
  std::atomic<std::uint32_t> status{0};
  /// Some buffer stands for a span.
  bool lends = false;
  /// Destroying its arguments and its result does nothing.
  bool is_trivial = false;
};

template <class Result>
class call_result : public call_state {
 public:
  explicit call_result(bundle_state& of) : call_state(of, typeid(call_result)) {}

  std::add_lvalue_reference_t<Result> value() {
    if constexpr (!std::is_void_v<Result>) return kept_->value;
  }

 protected:
  template <class Call>
  void keep(const Call& call) {
    if constexpr (std::is_void_v<Result>) {
      call();
    } else {
      kept_.emplace(call);
    }
  }

 private:
  /// Holds a reference as well, and a value that cannot be moved.
  struct returned {
    template <class Call>
    explicit returned(const Call& call) : value(call()) {}

    std::conditional_t<std::is_void_v<Result>, char, Result> value;
  };

  std::optional<returned> kept_;
};

template <class Param>
inline constexpr bool is_span = false;
template <class T>
inline constexpr bool is_span<std::span<T>> = true;

/// A buffer that outlives the call, or a view of one, can be given for a span.
template <class Given, class Param>
concept lendable =
    is_span<std::remove_cvref_t<Param>> && buffer_like<std::remove_cvref_t<Given>> &&
    (std::is_lvalue_reference_v<Given> || std::is_copy_constructible_v<Given>) &&
    (requires(Given& data) { std::remove_cvref_t<Param>(data.read()); } ||
     requires(Given& data) { std::remove_cvref_t<Param>(data.write()); });

template <class Given, class Param>
concept bindable = std::is_convertible_v<typename unmarked<Given>::type, Param> ||
                   lendable<typename unmarked<Given>::type, Param>;

/// One argument of a bound call. A reference parameter refers to an lvalue that it was given.
/// Anything else is the call's own.
template <class Param, class Marked, class Given = typename unmarked<Marked>::type>
struct kept_argument {
  static constexpr bool refers =
      std::is_lvalue_reference_v<Param> && std::is_lvalue_reference_v<Given> &&
      std::is_convertible_v<std::remove_reference_t<Given>*, std::remove_reference_t<Param>*>;
  using type = std::conditional_t<refers, Param, std::remove_cvref_t<Param>>;

  explicit kept_argument(Marked&& given)
      : value(static_cast<type>(unmarked<Marked>::of(std::forward<Marked>(given)))) {}

  void list_buffer([[maybe_unused]] std::vector<buffer_argument>& into) const {
    if constexpr (buffer_like<std::remove_cvref_t<Param>>)
      into.push_back({value.buffer_range(), requires { value.write();
  }
  , false});
}  // namespace ec::detail

type value;
}
;

template <class Param, class Marked, lendable<Param> Given>
struct kept_argument<Param, Marked, Given> {
  static constexpr bool refers = false;
  using type = std::remove_cvref_t<Param>;
  using element = typename type::element_type;

  explicit kept_argument(Marked&& given)
      : lent(unmarked<Marked>::of(std::forward<Marked>(given)).buffer_range()) {}

  void list_buffer(std::vector<buffer_argument>& into) const {
    into.push_back({lent, !std::is_const_v<element>, true});
  }

  buffer_range lent;
  type value{static_cast<element*>(host_address(lent)), lent.bytes / sizeof(element)};
};

template <class Signature, class... Marked>
class bound_state;

template <class Result, class... Params, class... Marked>
class bound_state<Result(Params...), Marked...> final : public call_result<Result> {
 public:
  explicit bound_state(bundle_state& of, Marked&&... given)
      : call_result<Result>(of), kept_(std::forward<Marked>(given)...) {
    this->args = addresses_.data();
    this->lends = (lendable<typename unmarked<Marked>::type, Params> || ...);
    this->is_trivial = std::is_trivially_destructible_v<decltype(kept_)> &&
                       (std::is_void_v<Result> || std::is_trivially_destructible_v<Result>);
  }

  void invoke(const variant_record& variant, frame& held) override {
    const auto call = invoker<Result(Params...)>::of(variant);
    this->keep([&]() -> Result {
      return std::apply([&](auto&... each) -> Result { return call(held, each.value...); }, kept_);
    });
  }

  [[nodiscard]] std::vector<buffer_argument> buffers() const override {
    std::vector<buffer_argument> found;
    std::apply([&](const auto&... each) { (each.list_buffer(found), ...); }, kept_);
    return found;
  }

  void cover(footprint& into) const override {
    std::uint8_t commuting = 0;
    [[maybe_unused]] const auto add =
        [&]<class Param, class Given>(const kept_argument<Param, Given>& kept) {
          constexpr ordering how = unmarked<Given>::how;
          into.commuting = how == ordering::commuting ? ++commuting : 0;
          if constexpr (how == ordering::none) {
          } else if constexpr (kept_argument<Param, Given>::refers) {
            coverer(into).shared(kept.value);
          } else {
            coverer(into).inside<false>(kept.value);
          }
        };
    std::apply([&](const auto&... each) { (add(each), ...); }, kept_);
  }

 private:
  std::tuple<kept_argument<Params, Marked>...> kept_;
  std::array<const void*, sizeof...(Params)> addresses_ =
      std::apply([](const auto&... each) { return addresses(each.value...); }, kept_);
};

}  // namespace ec::detail
