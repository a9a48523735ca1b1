// The EC_* variables, read once.
#pragma once

#include <ec/cpu.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ec::detail {

struct environment_options {
  bool trace = false;
  std::vector<std::string> preferred;
  /// The items of EC_DISABLE that are not CPU features.
  std::vector<std::string> disabled;
  std::vector<cpu_id> hidden_cpu;
  /// What EC_ENABLE names or implies, if it has any item; and those that are no CPU features.
  std::optional<std::vector<cpu_id>> enabled_cpu;
  std::vector<std::string> malformed_enabled;
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<std::string> malformed_settings;
  /// EC_PLAN: a file, or empty for the cache.
  std::string plan_file;
  bool plan_off = false;
  /// EC_LEARN: "all", "off", "save" and "devices"; and any other items.
  bool learns_all = false;
  bool learns_none = false;
  bool saves_learned = false;
  bool learns_devices = false;
  std::vector<std::string> malformed_learning;

  /// "EC_DISABLE" or "EC_ENABLE" if that hides the feature itself, and otherwise null.
  [[nodiscard]] const char* hider_of(cpu_id feature) const;
  /// Whether EC_DISABLE names this resource, in any letter case.
  [[nodiscard]] bool hides_resource(std::string_view name) const;
};

EC_API const environment_options& environment();

/// Writes "ecbundle: `text`" and a newline to standard error in one piece.
EC_API void print_line(std::string_view text);

/// Someone has named a plan, and so wants to hear if it is of no use. One in the cache is not worth
/// a line on the standard error of a program that may know nothing of ecbundle.
void expect_plan();
/// A process says this for at most one plan.
void warn_of_plan_once(std::string_view why);

}  // namespace ec::detail
