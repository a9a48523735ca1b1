// A source with stages. Nothing is stored between them: they are composed into one function of a
// position.
#pragma once

#include <ec/detail/mapreduce/hana.hpp>
#include <ec/detail/mapreduce/sequences.hpp>

namespace ec::detail::mapreduce {

/// Whether an element is kept is `std::true_type` until a filter has had a say.
template <class Kept>
inline constexpr bool always = std::same_as<Kept, std::true_type>;

template <class Kept, class Test>
auto kept_if([[maybe_unused]] const Kept& kept, const Test& passes) {
  if constexpr (always<Kept>) {
    return passes;
  } else {
    return apply_as<op::bit_and, bool>(kept, passes);
  }
}

template <class Body>
struct map_stage {
  static constexpr bool filters = false;
  Body body;

  template <class Value, class Kept>
  auto after(const std::pair<Value, Kept>& element) const {
    return std::pair(call(body, element.first), element.second);
  }

  template <class Next>
  auto before(const Next& next) const {
    return [this, next](const auto& value, const auto& kept) { next(call(body, value), kept); };
  }
};

template <class Body>
struct filter_stage {
  static constexpr bool filters = true;
  Body body;

  template <class Value, class Kept>
  auto after(const std::pair<Value, Kept>& element) const {
    return std::pair(element.first, kept_if(element.second, test(element.first)));
  }

  template <class Next>
  auto before(const Next& next) const {
    return [this, next](const auto& value, const auto& kept) {
      if constexpr (const auto passes = this->test(value); in_lanes<decltype(test(value))>) {
        next(value, kept_if(kept, passes));
      } else if (passes) {
        next(value, kept);
      }
    };
  }

 private:
  template <class Value>
  auto test(const Value& value) const {
    static_assert(number<decltype(call(body, value))>,
                  "the body of a filter must give a condition");
    return cast_to<bool>(call(body, value));
  }
};

template <class Source, class... Stages>
struct pipeline : source<pipeline<Source, Stages...>> {
  static constexpr bool has_captures =
      Source::has_captures || !(std::is_empty_v<decltype(Stages::body)> && ...);
  static constexpr bool is_filtered = Source::is_filtered || (Stages::filters || ...);
  static constexpr bool is_grid = Source::is_grid;
  static constexpr bool has_windows = Source::has_windows;
  static constexpr bool has_scan = Source::has_scan;
  static constexpr bool is_serial = Source::is_serial;

  Source origin;
  hana::tuple<Stages...> stages;

  /// Before any filter.
  [[nodiscard]] std::size_t size() const { return origin.size(); }
  [[nodiscard]] std::size_t room() const { return origin.room(); }
  [[nodiscard]] auto length() const { return origin.length(); }
  [[nodiscard]] std::size_t columns() const { return origin.columns(); }
  void check() const { origin.check(); }
  void narrow(std::size_t first, std::size_t count) { origin.narrow(first, count); }

  template <class Windows>
  auto opened(Windows& into) const {
    return pipeline<decltype(origin.opened(into)), Stages...>{{}, origin.opened(into), stages};
  }

  template <class Visit>
  auto each_producer(const Visit& visit) const {
    origin.each_producer(visit);
  }

  template <class Visit>
  void each_region(const Visit& visit) const {
    origin.each_region(visit);
  }

  template <class Position, class Take>
  auto push(const Position& position, const Take& take) const {
    const auto last = [&take](const auto& value, const auto& kept) { take(value, kept); };
    origin.push(position, hana::fold_right(stages, last, [](const auto& stage, const auto& next) {
                  return stage.before(next);
                }));
  }

  template <class Position>
  auto pull(const Position& position) const {
    return hana::fold_left(
        stages, origin.pull(position),
        [](const auto& element, const auto& stage) { return stage.after(element); });
  }

  template <class Position>
  auto at(const Position& position) const {
    static_assert(!is_filtered, "after a filter there is not an element at each position");
    return pull(position).first;
  }
};

template <sequence Source, class Stage>
auto with_stage(const Source& origin, const Stage& stage) {
  return pipeline<Source, Stage>{{}, origin, hana::make_tuple(stage)};
}

template <class Source, class... Stages, class Stage>
auto with_stage(const pipeline<Source, Stages...>& so_far, const Stage& stage) {
  return pipeline<Source, Stages..., Stage>{{}, so_far.origin, hana::append(so_far.stages, stage)};
}

/// An element, with plain numbers unless a body has captured others.
template <class Sequence>
using element_of = decltype(std::declval<const Sequence&>().pull(std::size_t{}).first);

}  // namespace ec::detail::mapreduce
