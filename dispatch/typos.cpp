#include "dispatch/typos.hpp"

#include <set>

#include "base/cpu_table.hpp"
#include "base/text.hpp"
#include "dispatch/environment.hpp"

namespace ec::detail {
namespace {

using name_list = std::vector<std::string>;

name_list& resource_names() {
  // One EC_DISABLE serves many programs, so these are known even to those that lack them.
  static auto* const list = new name_list{"cores", "opencl", "cuda", "xrt"};
  return *list;
}

name_list& walked_names() {
  static auto* const list = new name_list;
  return *list;
}

bool names_any(const std::string& item, const name_list& variants) {
  return std::ranges::any_of(variants, [&](const std::string& v) { return names(item, v); });
}

/// "opencl:1" and "core:3" are members of a kind.
bool names_resource(const std::string& item, const name_list& resources) {
  const std::string whole = lowercase(item);
  const std::string kind = whole.substr(0, whole.find(':'));
  return (kind == "core" && kind != whole) ||
         std::ranges::any_of(resources, [&](const std::string& resource) {
           return lowercase(resource) == whole || lowercase(resource) == kind;
         });
}

std::set<std::string> find_typos(std::span<bundle_state* const> bundles) {
  name_list variants = walked_names();
  name_list settings;
  const name_list resources = known_resource_names(bundles);
  for (const bundle_state* bundle : bundles) {
    const auto add = [&](const auto& record) {
      for (const variant_record& variant : record.variants) {
        variants.emplace_back(variant.qualified_name);
        if (variant.is_tuned) variants.push_back(without_arguments(variant.qualified_name));
      }
      settings.insert(settings.end(), record.settings.begin(), record.settings.end());
    };
    add(*bundle->record);
    for (const extension_record* each : bundle->extensions) add(*each);
  }
  name_list features;
  for (const feature_info& feature : cpu_table)
    features.push_back("cpu." + std::string(feature.name));
  name_list hideable = variants;
  hideable.insert(hideable.end(), resources.begin(), resources.end());
  hideable.insert(hideable.end(), features.begin(), features.end());

  std::set<std::string> warnings;
  const auto unknown = [&](const char* what, const std::string& item, const name_list& known) {
    warnings.insert(std::string(what) + " '" + item + "'" + suggestion(item, known));
  };
  const environment_options& options = environment();
  for (const std::string& item : options.preferred) {
    if (!names_any(item, variants)) unknown("EC_PREFER: unknown variant", item, variants);
  }
  for (const std::string& item : options.disabled) {
    if (!names_any(item, variants) && !names_resource(item, resources)) {
      unknown("EC_DISABLE: unknown name", item, hideable);
    }
  }
  for (const std::string& item : options.malformed_enabled)
    unknown("EC_ENABLE: unknown CPU feature", item, features);
  for (const std::string& item : options.malformed_learning)
    unknown("EC_LEARN: unknown item", item, {"all", "off", "save", "devices"});
  // A program may read settings that no clause names, so only a near miss counts as a typo.
  for (const auto& [name, value] : options.settings) {
    const std::string known = nearest(name, settings);
    const bool close = 3 * edit_distance(lowercase(name), lowercase(known)) <= name.size();
    if (!known.empty() && known != name && close) {
      unknown("EC_SET: unknown setting", name, settings);
    }
  }
  for (const std::string& item : options.malformed_settings) {
    warnings.insert("EC_SET: ignoring '" + item + "'; write NAME=VALUE");
  }
  return warnings;
}

}  // namespace

void declare_resource_name(std::string name) { resource_names().push_back(std::move(name)); }

void declare_variant_name(std::string name) { walked_names().push_back(std::move(name)); }

name_list known_resource_names(std::span<bundle_state* const> bundles) {
  name_list known = resource_names();
  for (const bundle_state* bundle : bundles) {
    known.insert(known.end(), bundle->record->resources.begin(), bundle->record->resources.end());
    for (const extension_record* each : bundle->extensions) {
      known.insert(known.end(), each->resources.begin(), each->resources.end());
    }
  }
  return known;
}

void warn_of_typos_once(std::span<bundle_state* const> bundles) {
  static bool done = false;
  if (std::exchange(done, true)) return;
  const environment_options& options = environment();
  if (options.preferred.empty() && options.disabled.empty() && options.settings.empty() &&
      options.malformed_settings.empty() && options.malformed_enabled.empty() &&
      options.malformed_learning.empty()) {
    return;
  }
  for (const std::string& warning : find_typos(bundles)) print_line("warning: " + warning);
}

}  // namespace ec::detail
