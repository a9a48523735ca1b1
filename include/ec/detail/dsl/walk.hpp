// Going through elements on the CPU, one at a time or a pack at a time.
#pragma once

#include <ec/detail/dsl/description.hpp>

namespace ec::detail::dsl {

/// Calls `visit(position, element, is_kept)`. In packs, there must be at least one whole one.
template <class Domain, class Elements, class Visit>
void walk(const Elements& given, std::size_t begin, std::size_t end, const Visit& visit) {
  // No store can change a local copy, so what the bodies have captured stays in registers.
  constexpr bool is_light = std::is_trivially_destructible_v<Elements> && sizeof(Elements) <= 256;
  std::conditional_t<is_light, const Elements, const Elements&> from = given;
  if constexpr (std::same_as<Domain, scalars>) {
    for (std::size_t i = begin; i < end; ++i) {
      from.push(i, [&](const auto& value, const auto& kept) { visit(i, value, kept); });
    }
  } else {
    workspace room;
    // The last pack overlaps the one before, so that no load needs a mask.
    for (std::size_t i = begin; i < end; i += pack_size) {
      std::span<std::byte> spare = room.bytes;
      const stretch<Domain> at{std::min(i, end - pack_size), &spare};
      from.push(at, [&](const auto& value, const auto& kept) {
        if (at.first == i) [[likely]]
          return visit(at, value, kept);
        const auto lane = stretch<Domain>{0, nullptr}.counted_from(0);
        visit(at, value, kept_if(kept, lane >= static_cast<int>(i - at.first)));
      });
    }
  }
}

/// The elements at one position that are kept, for what must be done to each in turn.
template <class Position, class Kept>
class survivors {
  using domain = domain_at<Position>;

 public:
  survivors(const Position& at, [[maybe_unused]] const Kept& kept) : at_(at) {
    if constexpr (!always<Kept>) {
      const spilled<bool> mask = domain::spill(kept.held);
      count_ = 0;
      for (std::uint8_t lane = 0; lane < pack_size; ++lane) {
        lanes_[count_] = lane;
        count_ += mask[lane];
      }
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Calls `visit(index, how many come before it here, its part of each of values...)`.
  template <class Visit, class... Values>
  void each(const Visit& visit, const Values&... values) const {
    if constexpr (std::same_as<domain, scalars>) {
      visit(at_, std::size_t{0}, values...);
    } else {
      each_lane(visit, map_leaves([](const auto& pack) { return domain::spill(pack.held); },
                                  lift<domain>(values))...);
    }
  }

 private:
  template <class Visit, class... Spilled>
  void each_lane(const Visit& visit, const Spilled&... values) const {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count_; ++i) {
      const std::size_t lane = always<Kept> ? i : lanes_[i];
      visit(at_.first + lane, i,
            map_leaves([lane](const auto& all) { return all[lane]; }, values)...);
    }
  }

  Position at_;
  std::size_t count_ = std::same_as<domain, scalars> ? 1 : pack_size;
  std::uint8_t lanes_[pack_size];
};

}  // namespace ec::detail::dsl
