#include "dispatch/environment.hpp"

#include <atomic>
#include <cstdio>
#include <ec/detail/once.hpp>

#include "base/cancellation.hpp"
#include "base/cpu_table.hpp"
#include "base/text.hpp"

namespace ec::detail {
namespace {

constinit std::atomic<bool> is_plan_expected{false};

/// Blanks separate names as well, except among the template arguments of `kernel<int, 4>`.
std::vector<std::string> names_in(const char* name) {
  std::string list(environment_variable(name));
  int depth = 0;
  for (char& c : list) {
    depth += c == '<' ? 1 : c == '>' ? -1 : 0;
    if (depth <= 0 && (c == ',' || c == ' ')) c = ';';
  }
  return split(list, ";\t\r\n");
}

bool switched_on(const char* name) {
  const std::string value = lowercase(environment_variable(name));
  return !value.empty() && value != "0" && value != "off" && value != "false" && value != "no";
}

const feature_info* named_feature(std::string_view item) {
  std::string name = lowercase(item);
  if (name.starts_with("ec::")) name.erase(0, 4);
  return name.starts_with("cpu.") ? find_feature(name.substr(4)) : nullptr;
}

environment_options read_environment() {
  environment_options options;
  options.trace = switched_on("EC_TRACE");
  options.preferred = names_in("EC_PREFER");
  for (std::string& item : names_in("EC_DISABLE")) {
    if (const feature_info* feature = named_feature(item)) {
      options.hidden_cpu.push_back(feature->id);
    } else {
      options.disabled.push_back(std::move(item));
    }
  }
  for (std::string& item : names_in("EC_ENABLE")) {
    auto& enabled = options.enabled_cpu ? *options.enabled_cpu : options.enabled_cpu.emplace();
    if (const feature_info* feature = named_feature(item)) {
      with_foundations(*feature,
                       [&](const feature_info& each) { return enabled.push_back(each.id), true; });
    } else {
      options.malformed_enabled.push_back(std::move(item));
    }
  }
  for (const std::string& item : split(environment_variable("EC_SET"), ",")) {
    const auto equals = item.find('=');
    if (equals == 0 || equals == std::string::npos) {
      options.malformed_settings.push_back(item);
    } else {
      const std::string_view text = item;
      options.settings.emplace_back(trim(text.substr(0, equals)), trim(text.substr(equals + 1)));
    }
  }
  options.plan_file = environment_variable("EC_PLAN");
  options.plan_off = lowercase(options.plan_file) == "off";
  for (std::string& item : names_in("EC_LEARN")) {
    const std::string word = lowercase(item);
    bool* const flag = word == "all"       ? &options.learns_all
                       : word == "off"     ? &options.learns_none
                       : word == "save"    ? &options.saves_learned
                       : word == "devices" ? &options.learns_devices
                                           : nullptr;
    flag != nullptr ? (void)(*flag = true) : options.malformed_learning.push_back(std::move(item));
  }
  return options;
}

}  // namespace

const char* environment_options::hider_of(cpu_id feature) const {
  if (std::ranges::count(hidden_cpu, feature) != 0) return "EC_DISABLE";
  return enabled_cpu && std::ranges::count(*enabled_cpu, feature) == 0 ? "EC_ENABLE" : nullptr;
}

bool environment_options::hides_resource(std::string_view name) const {
  return std::ranges::any_of(
      disabled, [&](const std::string& item) { return lowercase(item) == lowercase(name); });
}

const environment_options& environment() {
  // Never destroyed, like all of the runtime's state: bundles can be called until the very end.
  return once([] { return read_environment(); });
}

std::int8_t cpu_states[] = {};
static_assert(cpu_table.size() <= std::size(cpu_states));

bool detect_feature(cpu_id feature) noexcept {
  const auto index = static_cast<std::size_t>(feature);
  const auto is_usable = [](const feature_info& each) -> bool { return cpu_feature(each.id); };
  const bool present = environment().hider_of(feature) == nullptr &&
                       all_features(cpu_table[index].foundations, is_usable) &&
                       hardware_has(cpu_table[index]);
  __atomic_store_n(&cpu_states[index], present ? 1 : -1, __ATOMIC_RELAXED);
  return present;
}

void print_line(std::string_view text) {
  const std::string line = "ecbundle: " + std::string(text) + "\n";
  const uncancellable while_writing;
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void expect_plan() { is_plan_expected = true; }

void warn_of_plan_once(std::string_view why) {
  static std::atomic<bool> warned{false};
  if ((is_plan_expected || environment().trace) && !warned.exchange(true))
    print_line(printable(why));
}

}  // namespace ec::detail
