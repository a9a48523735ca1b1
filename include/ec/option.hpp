// One way to run a bound call. See docs/own-scheduler.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <ec/variant.hpp>
#include <optional>
#include <string_view>
#include <vector>

namespace ec {

enum class resource_kind : std::uint8_t { cores, counted, device };

/// What one resource clause asks for.
struct resource_need {
  resource_kind kind;
  /// "cores", "dma", or a device such as "cuda:1". A second device clause names only its kind.
  /// The text lives as long as the process.
  std::string_view name;
  /// The least that will do, and the most that it would take.
  std::size_t amount;
  std::size_t most;
  /// How much there is, and how much of that is leased just now.
  std::size_t capacity;
  std::size_t leased;
  /// Bytes that must be free on a device.
  std::size_t memory = 0;
};

/// A variant whose clauses hold, and whose resources exist but may be busy. A variant has an option
/// for each device that would do.
struct option {
  ec::variant variant;
  std::vector<resource_need> needs{};
  /// As in `needs`; empty if it leases none.
  std::string_view device{};
  /// By the plan, or by the calls that this process has timed, once the call's `ec::buffer`s are
  /// there.
  std::optional<std::chrono::duration<double>> estimate{};
  /// Of moving them there, from where they are now, at the speed seen so far.
  std::chrono::duration<double> transfer{};
  /// EC_PREFER or a strategy names it.
  bool preferred = false;
  /// How many such calls `estimate` rests on. Zero for the plan's.
  std::uint64_t learned_from = 0;
};

}  // namespace ec
