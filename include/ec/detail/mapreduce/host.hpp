// Where a description runs on the CPU: on which instructions, and in how many chunks.
#pragma once

#include <ec/context.hpp>
#include <ec/detail/mapreduce/walk.hpp>

namespace ec::detail::mapreduce {

/// A scan knows its result so far at each multiple of this.
inline constexpr std::size_t scan_block = 1024;

/// All that decides how elements are divided.
struct division {
  std::size_t elements;
  bool is_serial;
  bool is_deterministic;
  bool has_scan;

  template <class Description>
  static division of(const Description& whole) {
    return {whole.elements.size(), whole.order == freedom::none, whole.is_deterministic,
            whole.elements.has_scan};
  }
};

struct EC_API host {
  cpu_level uses;
  /// Null for the calling thread alone.
  context* ctx;
  /// Of all the elements, as `analysis` counts it; or zero.
  std::size_t cost = 0;

  /// Into how many chunks to divide, if each has a partial result of so many `cells`. In
  /// deterministic mode that does not depend on the cores.
  [[nodiscard]] std::size_t chunks(const division& what, std::size_t cells = 1) const {
    return what.is_serial || (ctx == nullptr && !what.is_deterministic) ? 1
                                                                        : count_chunks(what, cells);
  }

  /// Calls `run(chunk, begin, end)` for each.
  void each_chunk(const division& what, std::size_t count,
                  function_ref<void(std::size_t, std::size_t, std::size_t)> run) const;

  /// Calls `loop(domain)`, compiled for the target.
  template <class Loop>
  [[gnu::noinline]] static void enter(cpu_level level, const Loop& loop) {
    const auto in = [&]<cpu_level Target, class Domain = packs<Target>>() {
      instructions<Target>::enter([&] { loop(Domain{}); });
    };
#if defined(__x86_64__)
    if (level == cpu_level::avx512) return in.template operator()<cpu_level::avx512>();
    if (level == cpu_level::avx2) return in.template operator()<cpu_level::avx2>();
    if (level == cpu_level::sse4) return in.template operator()<cpu_level::sse4>();
#elif defined(__aarch64__)
    if (level == cpu_level::neon) return in.template operator()<cpu_level::neon>();
#endif
    in.template operator()<cpu_level::plain, scalars>();
  }

 private:
  [[nodiscard]] std::size_t count_chunks(const division& what, std::size_t cells) const;
  [[nodiscard]] std::size_t grain(const division& what) const;
};

}  // namespace ec::detail::mapreduce
