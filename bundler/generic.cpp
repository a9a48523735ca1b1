#include "bundler/generic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ec::bundler {
namespace {

using parameter_list = std::vector<const template_parameter*>;

const template_parameter* counterpart(const function& variant, std::size_t at,
                                      const function& bundle) {
  const template_parameter& own = variant.template_parameters[at];
  const auto suits = [&](const template_parameter& other) {
    return other.is == own.is && other.is_pack == own.is_pack && !other.is_invented();
  };
  if (own.is_tuned) return &own;
  if (own.is_invented()) return nullptr;
  for (const auto* list : {&bundle.template_parameters, &bundle.member.template_parameters}) {
    const auto namesake = std::ranges::find(*list, own.name, &template_parameter::name);
    if (namesake != list->end() && suits(*namesake)) return &*namesake;
  }
  const auto& theirs = bundle.template_parameters;
  at -= static_cast<std::size_t>(std::ranges::count(
      std::span(variant.template_parameters).first(at), true, &template_parameter::is_tuned));
  return !own.has_default && at < theirs.size() && suits(theirs[at]) ? &theirs[at] : nullptr;
}

std::string spelling_of(const template_parameter& given) {
  return given.is_tuned ? given.value : given.name;
}

renaming names_for(const function& variant, const parameter_list& given) {
  renaming names;
  for (std::size_t i = 0; i < given.size(); ++i)
    names[variant.template_parameters[i].name] =
        given[i]->is_tuned && given[i]->is == template_parameter::form::value
            ? "(" + given[i]->value + ")"
            : spelling_of(*given[i]);
  return names;
}

}  // namespace

parameter_list given_arguments(const function& variant, const function& bundle) {
  parameter_list given;
  while (given.size() < variant.template_parameters.size()) {
    const template_parameter* next = counterpart(variant, given.size(), bundle);
    if (next == nullptr) break;
    given.push_back(next);
  }
  const renaming names = names_for(variant, given);
  const auto agree = [&](const parameter& own, const parameter& theirs) {
    const auto tokens = tokens_in(own.spelled);
    const auto is_mentioned = [&](const auto& name) { return tokens.contains(name.first); };
    return std::ranges::none_of(names, is_mentioned) ||
           renamed(own.spelled, names) == theirs.spelled;
  };
  // An object has one type in a member and another spelling in a free function.
  const std::size_t first = bundle.member.has_object && !variant.parameters.empty() ? 1 : 0;
  const bool all_agree = std::ranges::equal(std::span(variant.parameters).subspan(first),
                                            std::span(bundle.parameters).subspan(first), agree);
  if (!all_agree)
    given.erase(std::ranges::find(given, false, &template_parameter::is_tuned), given.end());
  return given;
}

std::string argument_list(const function& variant, const function& bundle) {
  if (variant.template_parameters.empty()) return "";
  std::vector<std::string> names;
  for (const template_parameter* each : given_arguments(variant, bundle))
    names.push_back(spelling_of(*each) + (each->is_pack ? "..." : ""));
  return fmt::format("<{}>", fmt::join(names, ", "));
}

renaming bundles_names(const function& variant, const function& bundle) {
  renaming names;
  if (variant.is_generic) names = names_for(variant, given_arguments(variant, bundle));
  for (std::size_t i = 0; i < variant.parameters.size(); ++i)
    names[variant.parameters[i].name] = bundle.parameters[i].name;
  return names;
}

bool needs_its_arguments(const function& bundle) {
  return std::ranges::any_of(bundle.template_parameters, [&](const template_parameter& each) {
    const auto mentions = [&](const parameter& one) {
      return tokens_in(one.spelled).contains(each.name);
    };
    return !each.is_invented() && !each.has_default &&
           std::ranges::none_of(bundle.parameters, mentions);
  });
}

renaming values_of(const function& instance) {
  renaming values;
  for (const template_parameter& each : instance.all_template_parameters())
    values[each.name] = each.value;
  return values;
}

std::vector<std::string> bindings_of(const function& instance) {
  std::vector<std::string> lines;
  for (const template_parameter& each : instance.all_template_parameters()) {
    if (each.value.empty() || each.is_invented()) continue;
    lines.push_back(
        each.is == template_parameter::form::type
            ? fmt::format("using {} [[maybe_unused]] = {};", each.name, each.value)
            : fmt::format("[[maybe_unused]] constexpr auto {} = {};", each.name, each.value));
  }
  return lines;
}

}  // namespace ec::bundler
