// One entry to a nest: the argument of its bundle.
#pragma once

#include <ec/context.hpp>

#include "loops/site.hpp"

namespace ec::detail::loops {

using range_list = std::array<std::uint64_t, 2 * most_divisible>;

/// Cores that divide an inner loop write to neighbouring addresses, each time round the outer ones.
inline constexpr std::uint64_t narrowest_strip = 64;

struct nest_call {
  nest& of;
  std::uint64_t frequency;
  /// Null while the entry is only being prepared for.
  const std::int64_t* numbers = nullptr;
  const std::uint64_t* inputs = nullptr;
  std::uint64_t* outputs = nullptr;
  bool is_worth_wakeup = true;
  /// The clauses leave here which divisible loops have independent iterations, a bit for each.
  mutable unsigned independent = 0;
  /// And whether none has, so that the nests in the program's own loop are to be tried.
  mutable bool is_left_to_inner = false;
  /// What `is_independent` has found, a bit for each divisible loop.
  mutable unsigned tested = 0;
  mutable unsigned passed = 0;
  bool is_done = false;

  /// All of each divisible loop.
  [[nodiscard]] range_list whole_ranges() const;
  [[nodiscard]] bool is_independent(std::size_t level) const;
  /// Whether wide vectors save more in a row than they lose at its end, or are forced.
  [[nodiscard]] bool suits_vectors() const;
};

/// Clauses, which set `independent`.
bool can_use_threads(const nest_call& call);
bool can_use_device(const nest_call& call);

bool can_use_lanes(const nest_call& call);

void run_in_lanes(const nest_call& call, range_list ranges);
void run_lanes_on_threads(context& ctx, const nest_call& call);
void run_on_threads(context& ctx, const nest_call& call);
void run_tiled_on_threads(context& ctx, const nest_call& call);

/// Only with the OpenCL back end.
bool acquire_device(const nest_call& call, lease& held);
void run_on_device(context& ctx, const nest_call& call);

}  // namespace ec::detail::loops
