#include "planning/runtime/write.hpp"

#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace ec::detail::planning {

using json = nlohmann::ordered_json;

namespace {

/// Four digits are more than any clock gives.
double rounded(double seconds) { return *number_in<double>(significant_digits(seconds, 4)); }

/// The reader takes a member that is absent for an empty one.
template <class Value>
void add_if_any(json& object, const char* name, const Value& value) {
  if (value != Value{}) object[name] = value;
}

unsigned version_for(const plan_contents& plan) {
  const auto is_new = [](const variant_entry& each) {
    return each.outrun || std::ranges::any_of(each.profiles, &profile::learned_from);
  };
  for (const machine_entry& machine : plan) {
    for (const bundle_entry& each : machine.bundles) {
      if (!each.meter.empty() || std::ranges::any_of(each.variants, is_new))
        return plan_format_version;
    }
  }
  return 1;
}

}  // namespace

// nlohmann/json finds these by their name.

static void to_json(json& out, const timed_point& point) {
  out = {point.metric, rounded(point.seconds)};
}

static void to_json(json& out, const sample& one) {
  out = {one.size, one.metric, rounded(one.seconds)};
}

static void to_json(json& out, const profile& each) {
  out = {{"key", each.key}};
  add_if_any(out, "cores", each.resources.cores);
  add_if_any(out, "device", each.resources.device);
  add_if_any(out, "model", each.resources.model);
  add_if_any(out, "inputs", each.inputs);
  add_if_any(out, "stopped", each.stopped);
  add_if_any(out, "bounded", each.bounded);
  add_if_any(out, "learned", each.learned_from);
  if (!each.points.empty()) out["points"] = each.points;
  if (!each.samples.empty()) out["samples"] = each.samples;
}

static void to_json(json& out, const variant_entry& each) {
  out = {{"name", each.name},
         {"code", fingerprint_text(each.code)},
         {"verified", fingerprint_text(each.verified)},
         {"settled", fingerprint_text(each.settled)}};
  if (each.reach != 0) out["reach"] = fingerprint_text(each.reach);
  if (each.binary != 0) out["binary"] = fingerprint_text(each.binary);
  add_if_any(out, "rejected", each.rejected);
  add_if_any(out, "unchecked", each.unchecked);
  add_if_any(out, "calls", each.calls);
  add_if_any(out, "outrun", each.outrun);
  out["profiles"] = each.profiles;
}

static void to_json(json& out, const bundle_entry& each) {
  out = {{"id", each.id},
         {"axes", fingerprint_text(each.axes)},
         {"inputs", fingerprint_text(each.inputs)},
         {"variants", each.variants}};
  add_if_any(out, "meter", each.meter);
}

static void to_json(json& out, const machine_entry& each) {
  const auto& [architecture, cpu, features, cores] = each.machine;
  out = {{"machine",
          {{"architecture", architecture}, {"cpu", cpu}, {"features", features}, {"cores", cores}}},
         {"bundles", each.bundles}};
}

std::string plan_text(const plan_contents& plan) {
  const json document{
      {"format", plan_format_name}, {"version", version_for(plan)}, {"machines", plan}};
  const auto text = [&](int indent) {
    return document.dump(indent, ' ', false, json::error_handler_t::replace) + '\n';
  };
  // Indentation is two thirds of a plan's size, so a large one goes without.
  const std::string indented = text(1);
  return indented.size() <= max_plan_bytes / 8 ? indented : text(-1);
}

}  // namespace ec::detail::planning
