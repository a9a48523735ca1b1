#include "scheduling/bound/options.hpp"

#include <algorithm>
#include <ec/resource_watch.hpp>

#include "dispatch/judge.hpp"
#include "resources/cores/seat.hpp"
#include "resources/devices/buffer_state.hpp"
#include "resources/devices/state.hpp"
#include "resources/listing.hpp"
#include "scheduling/bound/lending.hpp"

namespace ec::detail {
namespace {

/// `target` is null for the host.
void add_times(const call_order& order, std::span<const buffer_argument> buffers, device* target,
               option& into) {
  lease_bounds got;
  const auto cores = std::ranges::find(into.needs, resource_kind::cores, &resource_need::kind);
  if (target != nullptr) {
    got = {.device = target->name(), .model = target->description().model};
  } else if (cores != into.needs.end()) {
    got.min_cores = cores->most;
  }
  std::size_t bytes = 0;
  for (const buffer_argument& each : buffers) {
    // For most variants, one that stands for a span comes to the host first.
    const bool goes_there = !each.is_lent || keeps_spans_on_device(*into.variant.state().record);
    into.transfer +=
        std::chrono::duration<double>(seconds_to_bring(each.range, goes_there ? target : nullptr));
    if (goes_there) bytes += each.range.bytes;
  }
  const auto expected = order.time_of(into.variant.state(), &got);
  if (expected && expected->calls != 0) {
    into.estimate.emplace(expected->seconds);
    into.learned_from = expected->calls;
  } else if (expected) {
    // The planner's buffers start and end on the host. What is left can only be a guess if moving
    // them is nearly all of it.
    constexpr double least_share = 0.05;
    const double moving = target != nullptr ? target->state().seconds_to_move(bytes) : 0;
    into.estimate.emplace(std::max(expected->seconds - moving, least_share * expected->seconds));
  }
}

}  // namespace

bool has_declined(const call_state& call, const variant_state& variant) {
  return std::ranges::count(call.declines, variant.record, &decline::variant) != 0;
}

urgency urgency_of_reserving(const variant_state& variant) {
  return is_generator(*variant.record) ? urgency::question : urgency::demand;
}

std::string why_hopeless(const call_state& call, const variant_state& variant) {
  const candidate& tried =
      *std::ranges::find(current_ranking(call.bundle).usual, &variant, &candidate::variant);
  const auto all_idle = [&] {
    need_listing listing;
    lease none;
    none.listing = &listing;
    return judge(tried, call.args, none).result == outcome::applicable &&
           std::ranges::all_of(listing.needs,
                               [](const resource_need& each) { return each.leased == 0; });
  };
  // Under a lease or a limit, it may yet run elsewhere.
  if (!is_unconfined(current_frame) || !all_idle()) return {};
  // Another thread may lease and release between two looks; the watch tells.
  resource_watch watch;
  std::string why;
  for (int look = 0; look < 3; ++look) {
    std::string refusal;
    lease held;
    held.why = &refusal;
    const judgement judged = judge(tried, call.args, held, nullptr, urgency_of_reserving(variant));
    if (judged.result == outcome::applicable || !all_idle()) return {};
    why = word(tried, judged, refusal).reason();
  }
  return watch.wait_for({}) ? "" : why;
}

void list_options(const call_state& call, std::vector<option>& into) {
  into.clear();
  const std::vector<buffer_argument> buffers = call.buffers();
  std::vector<option> last_resorts;
  const ranking& ranked = current_ranking(call.bundle);
  const call_order order(ranked, call.args);
  for (const candidate& tried : order) {
    const variant each(*tried.variant);
    if (has_declined(call, *tried.variant) ||
        std::ranges::count(into, each, &option::variant) != 0 ||
        std::ranges::count(last_resorts, each, &option::variant) != 0) {
      continue;
    }
    need_listing listing;
    lease none;
    none.listing = &listing;
    if (judge(tried, call.args, none).result != outcome::applicable) continue;
    for (resource_need& need : listing.needs) {
      if (need.kind != resource_kind::cores || !tried.bounds) continue;
      need.most = std::clamp(tried.bounds->max_cores, need.amount, need.most);
    }
    option made{each, std::move(listing.needs)};
    made.preferred = tried.variant->preferred || tried.variant == order.steered.variant;
    for (device* target : listing.devices) {
      option& there = (target->is_busy_elsewhere() ? last_resorts : into).emplace_back(made);
      resource_need& need =
          *std::ranges::find(there.needs, resource_kind::device, &resource_need::kind);
      need.name = there.device = target->name();
      need.capacity = target->state().leases->count.capacity.load();
      need.leased = target->state().leases->count.used();
      add_times(order, buffers, target, there);
    }
    if (!listing.devices.empty()) continue;
    if (ranked.plan != nullptr || call.bundle.seen != nullptr || !buffers.empty())
      add_times(order, buffers, nullptr, made);
    into.push_back(std::move(made));
  }
  if (into.empty()) into = std::move(last_resorts);
}

}  // namespace ec::detail
