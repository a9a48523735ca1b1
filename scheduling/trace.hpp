// What ran where and when, what it waited for and what it moved, in Chrome's JSON trace format.
#pragma once

#include <ec/introspect.hpp>

#include "base/clock.hpp"
#include "resources/devices/transfers.hpp"

namespace ec::detail::scheduling {

/// The calling thread's transfers, for as long as it lives.
struct transfer_log : immovable {
  explicit transfer_log(bool is_kept) : outer_(log_transfers_to(is_kept ? &all : nullptr)) {}
  ~transfer_log() { log_transfers_to(outer_); }

  mutable std::vector<transfer> all;

 private:
  std::vector<transfer>* outer_;
};

struct trace {
  struct run {
    any_bundle bundle;
    ec::variant variant;
    std::uint64_t task;
    /// An index into `tracks`.
    std::size_t track;
    /// By `now()`.
    double start;
    double seconds;
    /// Infinite if there was no telling.
    double expected;
    const char* ending;
  };
  struct move {
    transfer made;
    std::uint64_t task;
    std::size_t track;
  };

  void add(const transfer_log& log, std::uint64_t task, std::size_t track) {
    for (const transfer& each : log.all) moves.push_back({each, task, track});
  }

  /// Throws `std::system_error`.
  void write(const std::string& path) const;

  double epoch = now();
  /// The name of each worker.
  std::vector<std::string> tracks;
  std::vector<run> runs;
  std::vector<move> moves;
  /// The second waited for the first. A number with no run only passes that on.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> links;
};

}  // namespace ec::detail::scheduling
