// What a generated file includes if it has adapters or checks: it turns them into records.
#pragma once

#include <ec/detail/arrays.hpp>
#include <ec/detail/binding.hpp>
#include <ec/detail/comparison.hpp>
#include <ec/detail/trial.hpp>
#include <ec/detail/wrapper.hpp>
#include <optional>
#include <random>

namespace ec::detail {

template <class Signature>
class call_trial;

/// The part of a trial that does not depend on the adapter.
template <class Result, class... Params>
class call_trial<Result(Params...)> : public trial {
  static constexpr std::index_sequence_for<Params...> indices{};

 public:
  template <class... Values>
  explicit call_trial(const std::tuple<Values&...>& values)
      : arguments_(values),
        addresses_(std::apply([](const auto&... each) { return detail::addresses(each.get()...); },
                              arguments_)) {}

  [[nodiscard]] arguments addresses() const final { return addresses_.data(); }
  [[nodiscard]] bool repeatable() const final { return (read_only<Params> && ...); }

  void run(std::span<const std::unique_ptr<trial>> batch, std::size_t rounds,
           const variant_record& variant, frame& held) const final {
    const auto invoke = invoker<Result(Params...)>::of(variant);
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const auto& each : batch) static_cast<call_trial&>(*each).call(invoke, held, indices);
    }
  }

  /// The arguments after the call, as a check sees them. What the call consumed is `unrun`'s.
  [[nodiscard]] auto seen_arguments(const call_trial& unrun) const {
    return [&]<std::size_t... At>(std::index_sequence<At...>) {
      return std::tie(std::get<At>((consumed<Params> ? unrun : *this).arguments_).get()...);
    }(indices);
  }

  /// A tuple of the result, if there is one.
  [[nodiscard]] auto seen_result() const {
    if constexpr (std::is_void_v<Result>) {
      return std::tuple<>();
    } else {
      return std::tie(result_->value);
    }
  }

 protected:
  void describe_call(array_finder& finder) const {
    std::apply([&](const auto&... each) { (finder.add_object<Params>(each.get()), ...); },
               arguments_);
    if constexpr (!std::is_void_v<Result>) {
      if (result_) finder.add_object<Result>(result_->value);
    }
  }

 private:
  /// Holds a reference as well, and a value that cannot be moved.
  struct returned {
    template <class Call>
    explicit returned(const Call& call) : value(call()) {}

    std::conditional_t<std::is_void_v<Result>, int, Result> value;
  };

  template <class Invoker, std::size_t... At>
  void call(Invoker invoke, frame& held, std::index_sequence<At...> /*indices*/) {
    const auto whole = [&]() -> Result { return invoke(held, std::get<At>(arguments_).get()...); };
    if constexpr (std::is_void_v<Result>) {
      whole();
    } else {
      bring_home(result_.emplace(whole).value, true);
    }
    (bring_home(std::get<At>(arguments_).get(), is_output<Params>()), ...);
  }

  template <class T>
  static void bring_home([[maybe_unused]] const T& value, [[maybe_unused]] bool written) {
    if constexpr (buffer_like<T>) {
      if (written) (void)value.read();
    }
  }

  std::tuple<bound_argument<Params>...> arguments_;
  std::array<const void*, sizeof...(Params)> addresses_;
  std::optional<returned> result_;
};

template <class Signature, class Owner>
class adapted_trial;

template <class Owner, class Result, class... Params>
class adapted_trial<Result(Params...), Owner> final : adapted<Result(Params...), Owner>,
                                                      public call_trial<Result(Params...)> {
 public:
  template <class Make>
  explicit adapted_trial(const Make& make)
      : adapted<Result(Params...), Owner>(make), call_trial<Result(Params...)>(this->spread) {}

  void describe(call_memory& into) override {
    array_finder finder(into);
    if constexpr (has_args<Owner>) finder.add_source(this->owner);
    finder.add_source(this->spread);
    this->describe_call(finder);
  }

  void compare_with(const trial& reference, comparison& into) const override {
    const auto& expected = static_cast<const adapted_trial&>(reference);
    [&]<std::size_t... At>(std::index_sequence<At...>) {
      (compare_argument<Params, At>(expected, into), ...);
    }(std::index_sequence_for<Params...>{});
    // What `args()` gives may be only pointers into this.
    if constexpr (has_args<Owner>) {
      if (into.add("the adapter's value", expected.owner, this->owner)) into.unseen = nullptr;
    }
    if constexpr (!std::is_void_v<Result>) {
      const auto& value = std::get<0>(this->seen_result());
      if (!into.add("the result", std::get<0>(expected.seen_result()), value))
        into.unseen = "the result";
    }
  }

 private:
  template <class Param, std::size_t At>
  void compare_argument(const adapted_trial& expected, comparison& into) const {
    if constexpr (!consumed<Param>) {
      // If no type says where the output is, it may be behind any argument.
      constexpr bool hidden_output = std::is_void_v<Result> && !(is_output<Params>() || ...);
      const char* name = into.parameters[At];
      const bool seen = into.add(name, std::get<At>(expected.spread), std::get<At>(this->spread));
      if (!seen && (is_output<Param>() || hidden_output)) into.unseen = name;
    }
  }
};

/// What a template adapter is given: the elements of the first parameter, or else that itself.
template <class First = void, class...>
auto element_probe() {
  using value = std::remove_cvref_t<First>;
  if constexpr (requires { typename value::value_type; }) {
    return std::type_identity<typename value::value_type>();
  } else {
    return std::type_identity<std::remove_cv_t<std::remove_pointer_t<value>>>();
  }
}

template <class Signature>
struct trials;

/// `Adapter` and `Check` are the types of lambdas that call the user's functions.
template <class Result, class... Params>
struct trials<Result(Params...)> {
  using signature = Result(Params...);
  using element = typename decltype(element_probe<Params...>())::type;

  template <class Adapter>
  static consteval adapter_record adapter(const char* name, const location& where) {
    using owner = decltype(call_adapter<Adapter>(0, 0));
    if constexpr (std::is_object_v<owner>) {
      constexpr fit fits =
          binding<signature>::template fit_of<typename adapted<signature, owner>::spread_type>();
      if constexpr (fits != fit::none) return {name, where, nullptr, fits, make<Adapter, owner>};
    }
    return {name, where, nullptr, fit::none, nullptr};
  }

  template <class Check>
  static consteval check_record check(const char* name, const location& where) {
    if constexpr (std::is_void_v<decltype(call_check<Check>(nullptr, nullptr, nullptr))>) {
      return {name, where, nullptr, fit::none, nullptr};
    } else {
      return {name, where, nullptr, fit::exact, accepts<Check>};
    }
  }

 private:
  using typed = call_trial<signature>;

  template <class Adapter>
  static auto call_adapter([[maybe_unused]] std::size_t size, [[maybe_unused]] std::uint64_t seed) {
    if constexpr (std::is_invocable_v<Adapter, std::size_t&, std::mt19937_64&>) {
      std::mt19937_64 random(seed);
      return Adapter{}(size, random);
    } else if constexpr (std::is_invocable_v<Adapter, std::size_t&>) {
      return Adapter{}(size);
    }
  }

  template <class Adapter, class Owner>
  static std::unique_ptr<trial> make(std::size_t size, std::uint64_t seed) {
    return std::make_unique<adapted_trial<signature, Owner>>(
        [&] { return call_adapter<Adapter>(size, seed); });
  }

  template <class Check, class... Values>
  static std::bool_constant<std::is_invocable_r_v<bool, Check, Values...>> takes(
      std::tuple<Values...>);

  /// With the first of these lists that the check takes. Returns nothing if it takes none.
  template <class Check, class List, class... Others>
  static auto call_with([[maybe_unused]] const List& list,
                        [[maybe_unused]] const Others&... others) {
    if constexpr (decltype(takes<Check>(list))::value) {
      return static_cast<bool>(std::apply(Check{}, list));
    } else if constexpr (sizeof...(Others) != 0) {
      return call_with<Check>(others...);
    }
  }

  template <class Check>
  static auto call_check(const typed* unrun, const typed* expected, const typed* actual) {
    const auto theirs = expected->seen_result();
    const auto ours = actual->seen_result();
    const auto after = actual->seen_arguments(*unrun);
    return call_with<Check>(std::tuple_cat(after, ours), std::tuple_cat(after, theirs, ours),
                            std::tuple_cat(expected->seen_arguments(*unrun), theirs, after, ours),
                            std::tuple_cat(theirs, ours));
  }

  template <class Check>
  static bool accepts(trial& unrun, trial& expected, trial& actual) {
    return call_check<Check>(&static_cast<typed&>(unrun), &static_cast<typed&>(expected),
                             &static_cast<typed&>(actual));
  }
};

}  // namespace ec::detail

// A lambda for `trials`, which can be called with whatever `function` can. `linked` is false if it
// is a weak symbol that nothing defines.
#define EC_DETAIL_CALLER(linked, ...)                   \
  [](auto&... args) -> decltype(__VA_ARGS__(args...)) { \
    if (!(linked)) ::ec::detail::refuse_unlinked();     \
    return __VA_ARGS__(args...);                        \
  }
