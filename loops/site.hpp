// What the pass leaves in a program for the runtime. A change here needs new names for the
// functions, so that objects from another release fail to link.
#pragma once

#include <array>
#include <atomic>
#include <ec/detail/api.hpp>
#include <ec/detail/cpu_levels.hpp>
#include <string>

#include "loops/access_pattern.hpp"

namespace ec::detail {
struct route_set;
}

namespace ec::detail::loops {

/// What clones can be compiled for, in the order of `site::clones`.
inline constexpr std::array clone_levels{cpu_level::plain, cpu_level::avx2, cpu_level::avx512};

constexpr std::size_t slot_of(cpu_level level) {
  return static_cast<std::size_t>(std::ranges::find(clone_levels, level) - clone_levels.begin());
}

/// `ranges` has a begin and an end for each divisible loop. Inputs and outputs take whole words.
using clone = void(const std::uint64_t* inputs, const std::uint64_t* ranges,
                   std::uint64_t* outputs);

struct description {
  std::string name;
  std::string file;
  std::uint32_t line;
  /// How many nests are around it. It is in the program's own loop of the last site that had fewer,
  /// and idle until that has failed its check.
  std::uint32_t depth;
  /// Of one unit of the execution frequency, in about instructions.
  std::uint32_t cost;
  /// The trip count of the costliest innermost loop, if it has a bound; and how many of its
  /// iterations the AVX2 clone takes at once.
  number row_length;
  std::uint32_t step;
  /// The place in `clone_levels` of what the tiled clone and those in lanes are compiled for.
  std::uint32_t reordered_slot;
  /// Which divisible loop runs in lanes, and how many iterations each such clone takes at once.
  std::uint32_t lane_level;
  std::uint32_t wide_lanes;
  std::uint32_t narrow_lanes;
  /// Whether an inner loop goes down the columns of an array.
  bool crosses_rows;
  access_pattern touched;
  /// Whether the first divisible loop is the nest's outermost.
  bool divides_outermost;
  std::uint32_t input_words;
  std::uint32_t output_words;

  /// OpenCL C, or empty.
  std::string kernel;
  bool uses_doubles;
  bool divides_floats;
  /// Not zero if every access is made at every value of the variables.
  number is_exact;
};

/// What a kernel notes in its last argument, in place of floating-point exception flags.
enum class raised_flag : std::uint8_t {
  invalid = 1,
  division_by_zero = 2,
  overflow = 4,
  underflow = 8
};

/// Less work than this, in the units of `cost`, repays no call to the runtime.
inline constexpr std::uint64_t least_work = 1 << 13;

class nest;
struct entry;

/// All words, so that the pass can write it without regard to padding.
struct site {
  /// Below this frequency the program runs its own loop, and does not call the runtime.
  std::atomic<std::uint64_t> gate;
  nest* state;
  /// Calls `ec_loop_publish_4`.
  void (*publish)(std::uint64_t open, const route_set*);
  /// Adds the outputs of a later range to those so far.
  void (*merge)(std::uint64_t* so_far, const std::uint64_t* later);
  /// A `description`, packed.
  const char* text;
  std::size_t length;
  /// Null for those that were not compiled.
  clone* tiled;
  clone* in_wide_lanes;
  clone* in_narrow_lanes;
  clone* clones[clone_levels.size()];
};

/// A source loop in the instrumented mode.
struct loop_counter {
  std::uint64_t entries;
  std::uint64_t iterations;
  /// The columns before those.
  const char* label;
};

extern "C" {
/// `library` is the caller's `__dso_handle`, so that `dlclose` and `exit` end the registration.
EC_API void ec_loop_register_4(site* const* sites, std::size_t count, void* library) noexcept;
EC_API void ec_loop_publish_4(site* of, std::uint64_t open, const route_set* routes) noexcept;

/// Called past the gate, as early as the frequency is known. Starts what preparation there is, and
/// returns whether to call `ec_loop_run_4`.
EC_API bool ec_loop_decide_4(site* of, std::uint64_t frequency) noexcept;

/// Returns false, having changed nothing, if the program is to run its own loop. If `pending` is
/// then not null, the program ends that loop with `ec_loop_end_4`, so that it is timed as any
/// variant is.
EC_API bool ec_loop_run_4(site* of, std::uint64_t frequency, const std::int64_t* numbers,
                          const std::uint64_t* inputs, std::uint64_t* outputs,
                          entry** pending) noexcept;
EC_API void ec_loop_end_4(entry* pending) noexcept;

EC_API void ec_loop_count_4(const loop_counter* counters, std::size_t count,
                            void* library) noexcept;
}

}  // namespace ec::detail::loops
