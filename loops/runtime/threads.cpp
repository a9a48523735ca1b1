#include <algorithm>
#include <bit>

#include "base/clock.hpp"
#include "loops/footprint.hpp"
#include "loops/runtime/nest.hpp"
#include "loops/runtime/wakeup_policy.hpp"

namespace ec::detail::loops {
namespace {

/// Cores that divide an inner loop write to neighbouring addresses, each time round the outer ones.
constexpr std::uint64_t narrowest_strip = 64;

bool is_strip(const nest& of, std::size_t level) {
  return level > 0 || !of.about.divides_outermost;
}

/// It does not wait for them, so it costs no more than if the loop itself woke them.
void wake_workers(context& ctx) {
  const double start = now();
  if (!wakeups.are_workers_asleep(start)) return;
  ctx.parallel_for(ctx.cores(), [](std::size_t, std::size_t) {});
  wakeups.learn(now() - start);
}

void share_out(context& ctx, const nest_call& call, clone* body) {
  const auto level = static_cast<std::size_t>(std::countr_zero(call.independent));
  const range_list whole = call.whole_ranges();
  const std::uint64_t count = whole[(2 * level) + 1];
  const std::uint64_t wanted =
      is_strip(call.of, level) ? std::clamp<std::uint64_t>(count / narrowest_strip, 2, ctx.cores())
                               : std::min<std::uint64_t>(count, 4 * ctx.cores());
  std::uint64_t length = ((count - 1) / wanted) + 1;
  // Whole cache lines of bytes, or at least whole vectors.
  if (length >= narrowest_strip) {
    const std::uint64_t grain = length >= 16 * narrowest_strip ? 64
                                : is_strip(call.of, level)     ? 16
                                                               : 1;
    length = (length + grain - 1) / grain * grain;
  }
  const std::size_t parts = ((count - 1) / length) + 1;
  const std::size_t words = call.of.about.output_words;
  std::vector<std::uint64_t> outputs(parts * words);
  wake_workers(ctx);
  ctx.parallel_for(parts, [&](std::size_t begin, std::size_t end) {
    range_list ranges = whole;
    for (std::size_t part = begin; part < end; ++part) {
      ranges[2 * level] = part * length;
      ranges[(2 * level) + 1] = std::min(count, (part + 1) * length);
      body(call.inputs, ranges.data(), outputs.data() + (part * words));
    }
  });
  wakeups.end_on_workers(now());
  if (words == 0) return;
  std::copy_n(outputs.data(), words, call.outputs);
  for (std::size_t part = 1; part < parts; ++part)
    call.of.at.merge(call.outputs, outputs.data() + (part * words));
}

}  // namespace

bool can_use_threads(const nest_call& call) {
  if (call.numbers == nullptr) return true;
  const access_pattern& touched = call.of.about.touched;
  const footprint actual(touched, call.numbers);
  call.independent = 0;
  const bool is_sound = actual.is_sound();
  bool has_failed = !is_sound;
  // The outermost that has iterations enough to share out evenly, or else the longest.
  std::uint64_t longest = 1;
  for (std::size_t j = 0; is_sound && j < touched.divisible.size() && longest < 32; ++j) {
    const auto count = static_cast<std::uint64_t>(actual.last[touched.divisible[j]]) + 1;
    const bool is_narrow = is_strip(call.of, j) && count < 2 * narrowest_strip;
    if (count <= longest || (is_narrow && !call.of.is_forced(offload_kind::threads))) continue;
    if (actual.conflict_across(touched.divisible[j]) != nullptr) {
      has_failed = true;
      continue;
    }
    longest = count;
    call.independent = 1U << j;
  }
  if (has_failed && call.independent == 0) {
    // The first variable is the outermost loop's.
    const auto iterations = static_cast<std::uint64_t>(actual.last[0]) + 1;
    call.is_left_to_inner = call.of.hand_to_inner(call.frequency / iterations);
  }
  return call.independent != 0;
}

void run_on_threads(context& ctx, const nest_call& call) {
  clone* const plain = call.of.at.clones[slot_of(cpu_level::plain)];
  share_out(ctx, call, plain != nullptr && !call.suits_vectors() ? plain : call.of.best_clone());
}

void run_tiled_on_threads(context& ctx, const nest_call& call) {
  share_out(ctx, call, call.of.at.tiled);
}

}  // namespace ec::detail::loops
