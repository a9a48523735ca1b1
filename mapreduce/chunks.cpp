#include <ec/detail/mapreduce/host.hpp>

namespace ec::detail::mapreduce {

/// Each chunk starts at a multiple of this.
std::size_t host::grain(const division& what) const {
  if (what.has_scan) return scan_block;
  return uses == cpu_level::plain && !what.is_deterministic ? 1 : pack_size;
}

std::size_t host::count_chunks(const division& what, std::size_t cells) const {
  const std::size_t n = what.elements;
  // Where elements are costly, even large partial results are worth having.
  const bool is_costly = !what.is_deterministic && cost / 256 > cells * ctx->cores();
  const std::size_t most =
      std::max<std::size_t>(1, n / std::max(is_costly ? 1 : cells, grain(what)));
  if (what.is_deterministic)
    return std::clamp<std::size_t>(n / 1024, 1, std::min<std::size_t>(64, most));
  // Long runs make several for each core, in case one of those is slow.
  const std::size_t long_runs = std::max(n, cost / 16) / ctx->cores() / ((64 * cells) + (1 << 17));
  return std::min(most, ctx->cores() * std::clamp<std::size_t>(long_runs, 1, 8));
}

void host::each_chunk(const division& what, std::size_t count,
                      function_ref<void(std::size_t, std::size_t, std::size_t)> run) const {
  if (count == 1) return run(0, 0, what.elements);
  const std::size_t unit = grain(what);
  const std::size_t units = what.elements / unit;
  const auto start = [&](std::size_t chunk) {
    return chunk == count ? what.elements
                          : ((units / count * chunk) + std::min(chunk, units % count)) * unit;
  };
  const auto some = [&](std::size_t first, std::size_t last) {
    for (std::size_t chunk = first; chunk < last; ++chunk)
      run(chunk, start(chunk), start(chunk + 1));
  };
  ctx == nullptr ? some(0, count) : ctx->parallel_for(count, some);
}

}  // namespace ec::detail::mapreduce
