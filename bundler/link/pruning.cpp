#include "bundler/link/pruning.hpp"

namespace ec::bundler {
namespace {

using namespace detail::planning;

bool is_beaten(const profile& own, const timed_point& point, const bundle_entry& among) {
  return std::ranges::any_of(among.variants, [&](const variant_entry& rival) {
    return rival.rejected.empty() && std::ranges::any_of(rival.profiles, [&](const profile& other) {
             return &other != &own && other.same_subject(own) && !other.points.empty() &&
                    other.points.front().metric <= point.metric &&
                    point.metric <= other.points.back().metric &&
                    seconds_at(other.points, point.metric) < point.seconds;
           });
  });
}

bool has_lost(const variant_entry& entry, const bundle_entry& among) {
  const auto never_wins = [&](const profile& own) {
    return std::ranges::all_of(
        own.points, [&](const timed_point& point) { return is_beaten(own, point, among); });
  };
  return entry.outrun || !entry.rejected.empty() ||
         (!entry.profiles.empty() && std::ranges::all_of(entry.profiles, never_wins));
}

}  // namespace

void leave_out_losers(bundle& linked, const plan_contents& plan) {
  const auto loses = [&](const variant& each) {
    bool was_raced = false;
    for (const machine_entry& machine : plan) {
      const bundle_entry* planned =
          find_entry(machine.bundles, linked.declared.id(), &bundle_entry::id);
      if (planned == nullptr) continue;
      const variant_entry* entry =
          find_entry(planned->variants, each.declared.qualified_name(), &variant_entry::name);
      if (entry == nullptr || !has_lost(*entry, *planned)) return false;
      was_raced = true;
    }
    return was_raced;
  };
  // A clone is placed by its body, which is also what runs on the CPUs that were not planned.
  const auto goes = [&](const variant& each) {
    return each.combination != 0 && !each.is_reference &&
           std::ranges::all_of(linked.variants, [&](const variant& other) {
             const bool needs_it = &other == &each || (each.target.empty() &&
                                                       other.declared.usr == each.declared.usr &&
                                                       other.combination == each.combination);
             return !needs_it || loses(other);
           });
  };
  std::vector<variant> kept;
  std::ranges::remove_copy_if(linked.variants, std::back_inserter(kept), goes);
  if (std::ranges::any_of(kept, &variant::always_runs)) linked.variants = std::move(kept);
}

}  // namespace ec::bundler
