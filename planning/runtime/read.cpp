#include "planning/runtime/read.hpp"

#include <set>

#include "base/files/json.hpp"
#include "base/text.hpp"

namespace ec::detail::planning {
namespace {

using files::json_field;

double metric_in(const json_field& from) { return from.number(0, 1e30); }
double seconds_in(const json_field& from) { return from.number(1e-15, 1e15); }
std::uint64_t count_in(const json_field& from) { return from.count(0x1p53); }
std::string optional_text(const json_field& from) { return from.is_null() ? "" : from.text(); }

fingerprint fingerprint_in(const json_field& from) {
  const std::string digits = from.text();
  fingerprint value = 0;
  const char* end = digits.data() + digits.size();
  if (digits.size() != 16 || std::from_chars(digits.data(), end, value, 16).ptr != end) {
    from.refuse("16 hexadecimal digits");
  }
  return value;
}

/// An absent list is empty.
template <class Read>
auto list_in(const json_field& from, const Read& read) {
  std::vector<decltype(read(from))> items;
  if (from.is_null()) return items;
  for (const json_field& each : from.elements()) items.push_back(read(each));
  return items;
}

std::vector<json_field> row_in(const json_field& from, std::size_t size) {
  std::vector<json_field> cells = from.elements();
  if (cells.size() != size) from.fail("is not " + digits_of(size) + " numbers");
  return cells;
}

timed_point read_point(const json_field& from) {
  const auto row = row_in(from, 2);
  return {metric_in(row[0]), seconds_in(row[1])};
}

sample read_sample(const json_field& from) {
  const auto row = row_in(from, 3);
  return {count_in(row[0]), metric_in(row[1]), seconds_in(row[2])};
}

profile read_profile(const json_field& from) {
  profile read{.key = from["key"].is_null() ? 0 : from["key"].number(-1e300, 1e300),
               .resources = {from["cores"].is_null() ? 0 : count_in(from["cores"]),
                             optional_text(from["device"]), optional_text(from["model"])},
               .points = list_in(from["points"], read_point),
               .bounded = !from["bounded"].is_null() && from["bounded"].flag(),
               .samples = list_in(from["samples"], read_sample),
               .inputs = printable(optional_text(from["inputs"])),
               .stopped = printable(optional_text(from["stopped"])),
               .learned_from = from["learned"].is_null() ? 0 : count_in(from["learned"])};
  if (std::ranges::adjacent_find(read.points, std::greater_equal(), &timed_point::metric) !=
      read.points.end()) {
    from["points"].fail("is not in ascending order");
  }
  return read;
}

variant_entry read_variant(const json_field& from) {
  constexpr std::size_t max_profiles = 1024;
  variant_entry read{
      .name = from["name"].text(),
      .code = fingerprint_in(from["code"]),
      .verified = fingerprint_in(from["verified"]),
      .settled = fingerprint_in(from["settled"]),
      .rejected = printable(optional_text(from["rejected"])),
      .unchecked = printable(optional_text(from["unchecked"])),
      .calls = list_in(from["calls"], [](const json_field& id) { return id.text(); }),
      .profiles = list_in(from["profiles"], read_profile),
      .reach = from["reach"].is_null() ? 0 : fingerprint_in(from["reach"]),
      .binary = from["binary"].is_null() ? 0 : fingerprint_in(from["binary"]),
      .outrun = !from["outrun"].is_null() && from["outrun"].flag()};
  if (read.profiles.size() > max_profiles) {
    from.fail("has more than " + digits_of(max_profiles) + " profiles");
  }
  return read;
}

bundle_entry read_bundle(const json_field& from) {
  bundle_entry read{from["id"].text(), fingerprint_in(from["axes"]), fingerprint_in(from["inputs"]),
                    list_in(from["variants"], read_variant),
                    printable(optional_text(from["meter"]))};
  std::set<double> keys;
  for (const variant_entry& variant : read.variants) {
    for (const profile& each : variant.profiles) keys.insert(each.key);
  }
  if (keys.size() > max_plan_keys) from.fail("has more than " + digits_of(max_plan_keys) + " keys");
  return read;
}

machine_entry read_machine(const json_field& from) {
  const json_field id = from["machine"];
  return {
      {id["architecture"].text(), id["cpu"].text(), id["features"].text(), count_in(id["cores"])},
      list_in(from["bundles"], read_bundle)};
}

plan_contents read_contents(const json_field& root) try {
  if (!root.is_object() || optional_text(root["format"]) != plan_format_name)
    throw bad_plan(bad_plan::cause::damaged, "it is not a plan file");
  const std::uint64_t version = count_in(root["version"]);
  if (version > plan_format_version) {
    throw bad_plan(bad_plan::cause::newer, "its format is version " + digits_of(version) +
                                               ", which is newer than this ecbundle's " +
                                               digits_of(plan_format_version));
  }
  if (version == 0) root["version"].fail("is 0");
  if (root["machines"].is_null()) root["machines"].refuse("an array");
  return list_in(root["machines"], read_machine);
} catch (const std::invalid_argument& failure) {
  throw bad_plan(bad_plan::cause::damaged, std::string("it is damaged: ") + failure.what());
}

}  // namespace

plan_contents parse_plan(std::string_view text) try {
  if (trim(text).empty()) throw bad_plan(bad_plan::cause::empty, "it is empty");
  return read_contents(files::json_document(text, max_plan_depth).root());
} catch (const std::invalid_argument& failure) {
  throw bad_plan(bad_plan::cause::damaged, failure.what());
}

}  // namespace ec::detail::planning
