// Going through elements on the CPU, one at a time or a pack at a time.
#pragma once

#include <ec/detail/mapreduce/description.hpp>

namespace ec::detail::mapreduce {

/// For what one pack of elements needs.
class workspace {
 public:
  explicit workspace(std::size_t bytes) {
    if (bytes > sizeof near_) far_ = std::make_unique_for_overwrite<line[]>(bytes / sizeof(line));
  }

  [[nodiscard]] std::byte* data() const { return (far_ != nullptr ? far_.get() : near_)->bytes; }

 private:
  struct alignas(64) line {
    std::byte bytes[64];
  };

  mutable line near_[64];
  std::unique_ptr<line[]> far_;
};

/// Calls `visit(position, element, is_kept)`. In packs, there must be at least one whole one.
template <class Domain, class Elements, class Visit>
void walk(const Elements& given, std::size_t begin, std::size_t end, const Visit& visit) {
  // No store can change a local copy, so what the bodies have captured stays in registers.
  constexpr bool is_light = std::is_trivially_destructible_v<Elements> && sizeof(Elements) <= 256;
  std::conditional_t<is_light, const Elements, const Elements&> from = given;
  if constexpr (std::same_as<Domain, scalars>) {
    for (std::size_t i = begin; i < end; ++i) {
      from.push(only(i), [&](const auto& value, const auto& kept) { visit(i, value, kept); });
    }
  } else {
    const workspace room(from.room());
    // The last pack overlaps the one before, so that no load needs a mask.
    for (std::size_t i = begin; i < end; i += pack_size) {
      std::byte* spare = room.data();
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
    if constexpr (!always<Kept>) lanes_ = domain::bits_of(kept.held);
  }

  [[nodiscard]] const Position& position() const { return at_; }
  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(std::popcount(lanes_));
  }

  /// Calls `visit(index, how many come before it here, its part of each of values...)`.
  template <class Visit, class... Values>
  void each(const Visit& visit, const Values&... values) const {
    if constexpr (std::same_as<domain, scalars>) {
      visit(at_, std::size_t{0}, plainly(values)...);
    } else {
      const auto spill = []<class Leaf>(const Leaf& each) {
        if constexpr (in_lanes<Leaf>) {
          return domain::template spill<plain_t<Leaf>>(each.held);
        } else {
          return uniform<plain_t<Leaf>>{{}, each};
        }
      };
      each_lane(visit, map_leaves(spill, values)...);
    }
  }

 private:
  static constexpr unsigned all = std::same_as<domain, scalars> ? 1 : (1U << pack_size) - 1;

  template <class T>
  struct uniform : leaf_tag {
    T value;
    T operator[](std::size_t /*lane*/) const { return value; }
  };

  template <class Visit, class... Spilled>
  void each_lane(const Visit& visit, const Spilled&... values) const {
    const auto visit_lane = [&](std::size_t lane, std::size_t earlier) {
      visit(at_.first + lane, earlier,
            map_leaves([lane](const auto& pack) { return pack[lane]; }, values)...);
    };
    if (lanes_ == all) {
      for (std::size_t lane = 0; lane < pack_size; ++lane) visit_lane(lane, lane);
    } else {
      for (unsigned left = lanes_, earlier = 0; left != 0; left &= left - 1) {
        visit_lane(static_cast<std::size_t>(std::countr_zero(left)), earlier++);
      }
    }
  }

  Position at_;
  unsigned lanes_ = all;
};

}  // namespace ec::detail::mapreduce
