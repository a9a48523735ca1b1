// A function that follows a task, dressed as a call of a bundle so that it is a task like any
// other.
#pragma once

#include <ec/detail/call_state.hpp>

namespace ec::detail {

/// "ec::scheduler::then", which has one variant.
EC_API bundle_state& continuation_bundle();

template <class Future, class Next>
struct continuing {
  static constexpr bool has_value = !std::is_void_v<decltype(std::declval<Future>().get())>;

  static consteval bool takes_result() {
    if constexpr (has_value) {
      return std::is_invocable_v<Next&, decltype(std::declval<Future>().get())>;
    } else {
      return std::is_invocable_v<Next&>;
    }
  }

  static decltype(auto) call(Next& next, const Future& first) {
    if constexpr (!takes_result()) {
      return next(first);
    } else if constexpr (has_value) {
      return next(first.get());
    } else {
      return next();
    }
  }

  using result = decltype(call(std::declval<Next&>(), std::declval<Future>()));
};

template <class Future, class Next, class How = continuing<Future, Next>>
class continuation final : public call_result<typename How::result> {
 public:
  using result = typename How::result;
  static constexpr bool takes_future = !How::takes_result();

  continuation(Future first, Next next)
      : call_result<result>(continuation_bundle()), work_({std::move(first), std::move(next)}) {}

  void invoke(const variant_record& /*variant*/, frame& /*held*/) override {
    // Let go of afterwards, or a chain of these would keep all its links.
    auto [first, next] = *std::move(work_);
    work_.reset();
    this->keep([&first = first, &next = next]() -> result { return How::call(next, first); });
  }
  [[nodiscard]] std::vector<buffer_argument> buffers() const override { return {}; }
  void cover(footprint& /*into*/) const override {}

 private:
  std::optional<std::pair<Future, Next>> work_;
};

}  // namespace ec::detail
