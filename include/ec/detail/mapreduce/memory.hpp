// Reading elements at a position of any domain.
#pragma once

#include <ec/detail/mapreduce/pack.hpp>
#include <ec/detail/mapreduce/symbolic_data.hpp>

namespace ec::detail::mapreduce {

/// The position of one element, for a body to get it as single numbers.
inline single<std::size_t> only(std::size_t index) { return single<std::size_t>::of(index); }

/// The position of a pack of neighbouring elements.
template <class Domain>
struct stretch {
  std::size_t first;
  /// What is left of the room that the sources have asked for.
  std::byte** spare;

  template <class T>
  [[nodiscard]] lifted<T, Domain> counted_from(T start) const {
    const auto steps =
        Domain::template generate<T>([](std::size_t i) { return static_cast<T>(i); });
    return cast_to<T>(lifted<T, Domain>::of(steps) +
                      static_cast<T>(static_cast<std::size_t>(start) + first));
  }
};

inline std::size_t first_of(std::size_t position) { return position; }
template <class Domain>
std::size_t first_of(const stretch<Domain>& position) {
  return position.first;
}

template <class Position>
struct position_traits : number_traits<Position> {};

template <class Domain>
struct position_traits<stretch<Domain>> {
  using domain = Domain;
};

template <class Position>
using domain_at = typename position_traits<Position>::domain;

/// `start` plus a position, as a `T`.
template <class T, class Position>
auto index_at(const Position& at, T start = 0) {
  if constexpr (number<Position>) {
    return cast_to<T>(cast_to<std::size_t>(at) +
                      varying<domain_at<Position>>(static_cast<std::size_t>(start)));
  } else {
    return at.counted_from(start);
  }
}

/// Lane i is `data[index(i)]`.
template <class Domain, class T, class Index>
auto gather(const T* data, const Index& index) {
  return map_leaves(
      [&]<class Leaf>(const Leaf& field) {
        const auto* first = reinterpret_cast<const char*>(&field);
        return lifted<Leaf, Domain>::of(Domain::template generate<Leaf>([&](std::size_t lane) {
          return *reinterpret_cast<const Leaf*>(first + (index(lane) * sizeof(T)));
        }));
      },
      *data);
}

template <class T, class Position>
auto load(std::span<const T> values, const Position& at) {
  using domain = domain_at<Position>;
  if constexpr (std::same_as<domain, scalars>) {
    return map_leaves([](auto field) { return field; }, values.data()[at]);
  } else if constexpr (std::same_as<domain, singles>) {
    return lift<singles>(values.data()[at.held]);
  } else if constexpr (std::same_as<domain, symbols>) {
    return device_array<T>(values.data(), values.size(), traffic::in)[cast_to<std::size_t>(at)];
  } else if constexpr (number<Position>) {
    const auto indices = domain::spill(at.held);
    return gather<domain>(values.data(),
                          [&](std::size_t i) { return static_cast<std::size_t>(indices[i]); });
  } else if constexpr (number<T> && !std::same_as<T, bool>) {
    return lifted<T, domain>::of(domain::template load<T>(values.data() + at.first));
  } else {
    return gather<domain>(values.data() + at.first, [](std::size_t i) { return i; });
  }
}

}  // namespace ec::detail::mapreduce
