#include "scheduling/trace.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <unordered_map>

namespace ec::detail::scheduling {
namespace {

struct step {
  /// Its last, which is the one that did not decline.
  const trace::run* run = nullptr;
  std::vector<std::uint64_t> before;
  std::vector<std::uint64_t> after;
  /// The longest chain of runs that ends with it, and the step before it there.
  double seconds = 0;
  const step* previous = nullptr;
  /// Its own run; or with none, the one that it waited for longest.
  const trace::run* last_to_end = nullptr;
  std::size_t unvisited = 0;
};

using step_map = std::unordered_map<std::uint64_t, step>;

double end_of(const trace::run* run) { return run != nullptr ? run->start + run->seconds : 0; }

step_map steps_of(const trace& whole) {
  step_map steps;
  for (const trace::run& each : whole.runs) steps[each.task].run = &each;
  auto links = whole.links;
  std::ranges::sort(links);
  links.erase(std::ranges::unique(links).begin(), links.end());
  for (const auto& [first, second] : links) {
    steps[first].after.push_back(second);
    steps[second].before.push_back(first);
  }
  std::vector<step*> ready;
  for (auto& [number, each] : steps) {
    each.unvisited = each.before.size();
    if (each.unvisited == 0) ready.push_back(&each);
  }
  while (!ready.empty()) {
    step& own = *ready.back();
    ready.pop_back();
    if (own.run != nullptr) own.seconds += own.run->seconds, own.last_to_end = own.run;
    for (const std::uint64_t number : own.after) {
      step& next = steps[number];
      if (own.seconds > next.seconds) next.seconds = own.seconds, next.previous = &own;
      if (end_of(own.last_to_end) > end_of(next.last_to_end)) next.last_to_end = own.last_to_end;
      if (--next.unvisited == 0) ready.push_back(&next);
    }
  }
  return steps;
}

}  // namespace

void trace::write(const std::string& path) const {
  using nlohmann::json;
  constexpr double microseconds = 1e6;
  std::ofstream out(path, std::ios::binary);
  out << R"({"displayTimeUnit": "ns", "traceEvents": [)"
         "\n"
         R"({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "ec::scheduler"}})";
  // One at a time, since there may be millions.
  const auto add = [&](json event, std::size_t track) {
    event["pid"] = 1;
    event["tid"] = track + 1;
    out << ",\n" << event.dump(-1, ' ', false, json::error_handler_t::replace);
  };
  const auto slice = [&](const std::string& name, const std::string& category, double start,
                         double seconds, json details, std::size_t track) {
    add({{"ph", "X"},
         {"name", name},
         {"cat", category},
         {"ts", (start - epoch) * microseconds},
         {"dur", seconds * microseconds},
         {"args", std::move(details)}},
        track);
  };
  for (std::size_t track = 0; track <= tracks.size(); ++track) {
    const std::string name = track < tracks.size() ? tracks[track] : "critical path";
    add({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", name}}}}, track);
  }

  const step_map steps = steps_of(*this);
  std::uint64_t arrows = 0;
  for (const run& each : runs) {
    json details{{"task", each.task}, {"ending", each.ending}};
    if (std::isfinite(each.expected)) details["expected_us"] = each.expected * microseconds;
    for (const std::uint64_t number : steps.at(each.task).before) {
      const run* first = steps.at(number).last_to_end;
      if (first == nullptr) continue;
      details["after"].push_back(first->task);
      // Each end is in the middle of its slice, which is how a viewer finds that.
      ++arrows;
      for (const run* end : {first, &each}) {
        add({{"ph", end == first ? "s" : "f"},
             {"bp", "e"},
             {"id", arrows},
             {"name", "dependency"},
             {"cat", "dependency"},
             {"ts", (end->start + (end->seconds / 2) - epoch) * microseconds}},
            end->track);
      }
    }
    slice(each.variant.name(), each.bundle.name(), each.start, each.seconds, std::move(details),
          each.track);
  }
  for (const auto& [made, task, track] : moves) {
    slice(made.is_upload ? "upload" : "download", "transfer", made.start, made.end - made.start,
          {{"task", task}, {"device", made.with->name()}, {"bytes", made.bytes}}, track);
  }
  const auto last =
      std::ranges::max_element(steps, {}, [](const auto& each) { return each.second.seconds; });
  for (const step* at = last != steps.end() ? &last->second : nullptr; at != nullptr;
       at = at->previous) {
    if (at->run == nullptr) continue;
    slice(at->run->variant.name(), "critical path", at->run->start, at->run->seconds,
          {{"task", at->run->task}, {"path_us", at->seconds * microseconds}}, tracks.size());
  }
  out << "\n]}\n";
  out.close();
  if (out.fail())
    throw std::system_error(errno, std::generic_category(), "cannot write '" + path + "'");
}

}  // namespace ec::detail::scheduling
