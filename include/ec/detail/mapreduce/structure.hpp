// Values with fields: tuples, arrays and aggregates, whose leaves are numbers.
#pragma once

#include <boost/pfr/core.hpp>
#include <ec/detail/graph/complex.hpp>
#include <tuple>

namespace ec::mr {

/// What `argmin` and `argmax` give. With no element, or none but NaNs, the index is `none`.
template <class Value, class Index = std::size_t>
struct located {
  Value value;
  Index index;
};

inline constexpr std::size_t none = ~std::size_t{0};

}  // namespace ec::mr

namespace ec::detail::mapreduce {

using namespace graph;

/// The base of all that has a size and elements.
struct sequence_tag {};

template <class T>
concept sequence = std::is_base_of_v<sequence_tag, T>;

/// The base of a stand-in for a number.
struct leaf_tag {};

template <class T>
concept leaf = number<T> || std::is_base_of_v<leaf_tag, T>;

template <class T>
concept tuple_like = requires { std::tuple_size<T>::value; };

template <class T>
inline constexpr bool is_located = false;
template <class Value, class Index>
inline constexpr bool is_located<mr::located<Value, Index>> = true;

template <class T>
concept structured =
    !leaf<T> && !sequence<T> && (tuple_like<T> || std::is_aggregate_v<T> || complex_like<T>);

template <class T>
concept has_too_many_fields = tuple_like<T> && std::tuple_size<T>::value > 512;

/// A tuple of references.
template <class T>
auto fields(T& value) {
  using type = std::remove_const_t<T>;
  static_assert(structured<type>, "a value must be a number, or a tuple or a struct of numbers");
  static_assert(!has_too_many_fields<type>, "a value can have at most 512 fields");
  if constexpr (!structured<type> || has_too_many_fields<type>) {
    return std::tuple<>();  // A compiler goes on after those errors, and would take minutes.
  } else if constexpr (is_located<type>) {
    return std::tie(value.value, value.index);
  } else if constexpr (is_own_complex<type>) {
    return std::tie(value.re, value.im);
  } else if constexpr (complex_like<type>) {
    using part = std::conditional_t<std::is_const_v<T>, const typename T::value_type,
                                    typename T::value_type>;
    auto* const parts = reinterpret_cast<part*>(&value);  // The standard promises that layout.
    return std::tie(parts[0], parts[1]);
  } else if constexpr (tuple_like<type>) {
    return std::apply([](auto&... each) { return std::tie(each...); }, value);
  } else {
    return boost::pfr::structure_tie(value);
  }
}

template <class T>
inline constexpr std::size_t field_count = std::tuple_size_v<decltype(fields(std::declval<T&>()))>;

/// Calls `visit(index)` with each `std::integral_constant` below `Count`.
template <std::size_t Count, class Visit>
auto for_indices(const Visit& visit) {
  [&]<std::size_t... At>(std::index_sequence<At...>) {
    (visit(std::integral_constant<std::size_t, At>()), ...);
  }(std::make_index_sequence<Count>());
}

/// Calls `visit` on the leaves of values of one shape, side by side.
template <class Visit, class First, class... Others>
auto each_leaf(const Visit& visit, First& first, Others&... others) {
  if constexpr (leaf<std::remove_const_t<First>>) {
    static_assert((leaf<std::remove_const_t<Others>> && ...), "a single number is expected here");
    visit(first, others...);
  } else {
    static_assert(((field_count<Others> == field_count<First>) && ...),
                  "this value has another number of fields than is expected");
    for_indices<field_count<First>>([&](auto i) {
      each_leaf(visit, std::get<i>(fields(first)), std::get<i>(fields(others))...);
    });
  }
}

/// Converts each leaf as assignment would.
template <class To, class From>
auto assign(To& target, const From& source) {
  const auto copy = []<class Leaf>(Leaf& into, const auto& from) {
    into = to<plain_t<Leaf>, domain_of_numbers<Leaf>>(from);
  };
  each_leaf(copy, target, source);
}

/// The fields of a `Whole`, in any domain. A body that takes a `Whole` by name accepts it too.
template <class Whole, class... Fields>
struct record : std::tuple<Fields...> {
  using std::tuple<Fields...>::tuple;

  operator Whole() const {
    Whole whole{};
    assign(whole, *this);
    return whole;
  }
};

template <class... Fields>
void takes_tuple(const std::tuple<Fields...>&);

template <class T>
concept is_tuple = requires(const T& value) { mapreduce::takes_tuple(value); };

/// A value of the same shape, with `make` of its leaves and those of `others`.
template <class Make, class First, class... Others>
auto map_leaves(const Make& make, const First& first, const Others&... others) {
  if constexpr (leaf<First>) {
    return make(first, others...);
  } else {
    const auto field = [&](auto i) {
      return map_leaves(make, std::get<i>(fields(first)), std::get<i>(fields(others))...);
    };
    return [&]<std::size_t... At>(std::index_sequence<At...>) {
      const auto whole = []<class... Made>(const Made&... made) {
        if constexpr (is_located<First>) {
          return mr::located<Made...>{made...};
        } else if constexpr (complex_like<First> && (number<Made> && ...)) {
          return functions::complex(made...);
        } else if constexpr (!is_tuple<First>) {
          return record<First, Made...>(made...);
        } else {
          return std::tuple<Made...>(made...);
        }
      };
      return whole(field(std::integral_constant<std::size_t, At>())...);
    }(std::make_index_sequence<field_count<const First>>());
  }
}

template <class Domain, class T>
auto lift(const T& value) {
  if constexpr (std::same_as<Domain, scalars>) {
    return value;
  } else {
    return map_leaves([]<class Leaf>(const Leaf& x) { return to<plain_t<Leaf>, Domain>(x); },
                      value);
  }
}

template <class T>
struct domain_within : number_traits<T> {};

template <class... Fields>
auto domain_of_fields(std::tuple<Fields&...>)
    -> join<typename domain_within<std::remove_const_t<Fields>>::domain...>;

template <structured T>
struct domain_within<T> {
  using domain = typename decltype(domain_of_fields(fields(std::declval<T&>())))::type;
};

template <class... Values>
using domain_of = typename join<typename domain_within<Values>::domain...>::type;

/// The same value with plain numbers for single ones.
template <class T>
auto plainly(const T& value) {
  if constexpr (std::same_as<domain_of<T>, singles>) {
    return map_leaves([]<class Leaf>(const Leaf& x) { return to<plain_t<Leaf>, scalars>(x); },
                      value);
  } else {
    return value;
  }
}

/// Calls a body on a value, or on its fields if it has a parameter for each.
template <class Body, class Value>
auto call(const Body& body, const Value& value) {
  if constexpr (std::is_invocable_v<const Body&, const Value&>) {
    return body(value);
  } else {
    static_assert(structured<Value>,
                  "this body must take one element, by value or const reference");
    const auto spread = [&](const auto&... each) {
      static_assert(std::is_invocable_v<const Body&, decltype(each)...>,
                    "this body must have one parameter, or one for each field of the element");
      return body(each...);
    };
    return std::apply(spread, fields(value));
  }
}

}  // namespace ec::detail::mapreduce

// NOLINTBEGIN(bugprone-std-namespace-modification): these are meant to be specialised.
template <class Whole, class... Fields>
struct std::tuple_size<ec::detail::mapreduce::record<Whole, Fields...>>
    : std::tuple_size<std::tuple<Fields...>> {};

template <std::size_t At, class Whole, class... Fields>
struct std::tuple_element<At, ec::detail::mapreduce::record<Whole, Fields...>>
    : std::tuple_element<At, std::tuple<Fields...>> {};
// NOLINTEND(bugprone-std-namespace-modification)
