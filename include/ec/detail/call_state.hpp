// The arguments and the result of a bound call.
#pragma once

#include <ec/detail/buffer_range.hpp>
#include <ec/detail/selection.hpp>
#include <exception>
#include <optional>
#include <tuple>
#include <typeinfo>

namespace ec::detail {

class call_state : immovable {
 public:
  call_state(bundle_state& of, const std::type_info& result) : bundle(of), result_type(result) {}
  virtual ~call_state() = default;

  /// Keeps the result.
  virtual void invoke(const variant_record& variant, frame& held) = 0;
  /// The `ec::buffer`s among the arguments, as they are now.
  [[nodiscard]] virtual std::vector<buffer_range> buffers() const = 0;

  bundle_state& bundle;
  const std::type_info& result_type;
  arguments args = nullptr;
  std::vector<decline> declines;
  std::exception_ptr failure;
  /// A futex word: see scheduling/bound/bound_call.cpp.
  std::atomic<std::uint32_t> status{0};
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

/// A reference parameter refers to an lvalue that it was given. Anything else is the call's own.
template <class Param, class Given>
using kept_argument = std::conditional_t<
    std::is_lvalue_reference_v<Param> && std::is_lvalue_reference_v<Given> &&
        std::is_convertible_v<std::remove_reference_t<Given>*, std::remove_reference_t<Param>*>,
    Param, std::remove_cvref_t<Param>>;

template <class Signature, class... Kept>
class bound_state;

template <class Result, class... Params, class... Kept>
class bound_state<Result(Params...), Kept...> final : public call_result<Result> {
 public:
  template <class... Given>
  explicit bound_state(bundle_state& of, Given&&... given)
      : call_result<Result>(of), kept_(static_cast<Kept>(std::forward<Given>(given))...) {
    this->args = addresses_.data();
  }

  void invoke(const variant_record& variant, frame& held) override {
    const auto call = invoker<Result(Params...)>::of(variant);
    this->keep([&]() -> Result {
      return std::apply([&](auto&... each) -> Result { return call(held, each...); }, kept_);
    });
  }

  [[nodiscard]] std::vector<buffer_range> buffers() const override {
    if constexpr ((buffer_like<std::remove_cvref_t<Params>> || ...)) {
      return std::apply([](const auto&... each) { return std::vector{range_if_buffer(each)...}; },
                        kept_);
    } else {
      return {};
    }
  }

 private:
  std::tuple<Kept...> kept_;
  std::array<const void*, sizeof...(Params)> addresses_ =
      std::apply([](const auto&... each) { return addresses(each...); }, kept_);
};

}  // namespace ec::detail
