#include <algorithm>
#include <bit>

#include "base/clock.hpp"
#include "loops/runtime/nest.hpp"
#include "loops/runtime/wakeup_policy.hpp"

namespace ec::detail::loops {
namespace {

/// It does not wait for them, so it costs no more than if the loop itself woke them.
void wake_workers(context& ctx) {
  const double start = now();
  if (!wakeups.are_workers_asleep(start)) return;
  ctx.parallel_for(ctx.cores(), [](std::size_t, std::size_t) {});
  wakeups.learn(now() - start);
}

/// `body(ranges, outputs)` runs a part. Those of the loop in lanes are a multiple of `unit`.
template <class Body>
void share_out(context& ctx, const nest_call& call, const Body& body, std::uint64_t unit = 1) {
  const auto level = static_cast<std::size_t>(std::countr_zero(call.independent));
  const range_list whole = call.whole_ranges();
  const std::uint64_t count = whole[(2 * level) + 1];
  const std::uint64_t wanted =
      call.of.is_strip(level) ? std::clamp<std::uint64_t>(count / narrowest_strip, 2, ctx.cores())
                              : std::min<std::uint64_t>(count, 4 * ctx.cores());
  std::uint64_t length = ((count - 1) / wanted) + 1;
  // Whole cache lines of bytes, or at least whole vectors.
  if (length >= narrowest_strip) {
    const std::uint64_t grain = length >= 16 * narrowest_strip ? 64
                                : call.of.is_strip(level)      ? 16
                                                               : 1;
    length = (length + grain - 1) / grain * grain;
  }
  if (level == call.of.about.lane_level && count >= 2 * unit)
    length = (length + unit - 1) / unit * unit;
  const std::size_t parts = ((count - 1) / length) + 1;
  const std::size_t words = call.of.about.output_words;
  std::vector<std::uint64_t> outputs(parts * words);
  wake_workers(ctx);
  ctx.parallel_for(parts, [&](std::size_t begin, std::size_t end) {
    range_list ranges = whole;
    for (std::size_t part = begin; part < end; ++part) {
      ranges[2 * level] = part * length;
      ranges[(2 * level) + 1] = std::min(count, (part + 1) * length);
      body(ranges, outputs.data() + (part * words));
    }
  });
  wakeups.end_on_workers(now());
  if (words == 0) return;
  std::copy_n(outputs.data(), words, call.outputs);
  for (std::size_t part = 1; part < parts; ++part)
    call.of.at.merge(call.outputs, outputs.data() + (part * words));
}

void share_out(context& ctx, const nest_call& call, clone* body) {
  share_out(ctx, call, [&](const range_list& ranges, std::uint64_t* outputs) {
    body(call.inputs, ranges.data(), outputs);
  });
}

}  // namespace

void run_on_threads(context& ctx, const nest_call& call) {
  clone* const plain = call.of.at.clones[slot_of(cpu_level::plain)];
  share_out(ctx, call, plain != nullptr && !call.suits_vectors() ? plain : call.of.best_clone());
}

void run_lanes_on_threads(context& ctx, const nest_call& call) {
  share_out(
      ctx, call,
      [&](const range_list& ranges, std::uint64_t* /*outputs*/) { run_in_lanes(call, ranges); },
      call.of.about.wide_lanes);
}

void run_tiled_on_threads(context& ctx, const nest_call& call) {
  share_out(ctx, call, call.of.at.tiled);
}

}  // namespace ec::detail::loops
