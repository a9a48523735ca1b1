#include "bundler/read/tuning.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "bundler/read/tokens.hpp"

namespace ec::bundler {
namespace {

/// What is wrong with one EC_TUNE, whose parameter is the first of `items`; or nothing.
std::string fault_in(const std::vector<std::string_view>& items, const variant& tuned) {
  const function& declared = tuned.declared;
  if (tuned.is_description) return fmt::format("a {} cannot be tuned", tuned.noun());
  if (declared.template_parameters.empty())
    return fmt::format("'{}' is not a template; make what is tuned a template parameter",
                       declared.name);
  if (items.size() < 2)
    return "give a template parameter and its values, as in EC_TUNE(Tile, 16, 32)";
  const auto named =
      std::ranges::find(declared.template_parameters, items[0], &template_parameter::name);
  if (named == declared.template_parameters.end()) {
    std::vector<std::string> names;
    for (const template_parameter& each : declared.template_parameters) names.push_back(each.name);
    return fmt::format("'{}' has no template parameter '{}'{}", declared.name, items[0],
                       detail::suggestion(items[0], names));
  }
  if (named->is_tuned)
    return fmt::format("'{}' is tuned twice; give all its values in one", items[0]);
  if (named->is_pack)
    return fmt::format("'{}' is a pack; tune a parameter that takes one value", items[0]);
  for (const std::string_view value : std::span(items).subspan(1)) {
    if (std::ranges::count(items, value) > 1) return fmt::format("'{}' is given twice", value);
  }
  return {};
}

}  // namespace

std::vector<variant> combinations_of(const variant& written, const marked_function& marked,
                                     diagnostics& found) {
  std::vector<variant> all{written};
  for (const annotation& used : marked.annotations) {
    if (used.macro != "EC_TUNE") continue;
    const std::vector<std::string_view> items = items_in(used.text);
    std::string fault = fault_in(items, all.front());
    if (fault.empty() && all.size() * (items.size() - 1) > max_variants)
      fault = fmt::format("that makes {} combinations, and a bundle can have {} variants",
                          all.size() * (items.size() - 1), max_variants);
    if (!fault.empty()) {
      found.error(used.locate(0), "in EC_TUNE: " + fault);
      return {};
    }
    for (const variant& earlier : std::exchange(all, {})) {
      for (const std::string_view value : std::span(items).subspan(1)) {
        variant& made = all.emplace_back(earlier);
        made.combination = all.size();
        made.is_reference = made.is_reference && all.size() == 1;
        auto& tuned = *std::ranges::find(made.declared.template_parameters, items[0],
                                         &template_parameter::name);
        tuned.is_tuned = true;
        tuned.value = value;
      }
    }
  }
  return all;
}

void name_combination(const cursor& instance, function& declared) {
  declared.arguments = instance.name_with_arguments().substr(declared.name.size());
  declared.name += tuned_values(declared);
  if (!declared.from_header) declared.symbol = take(clang_Cursor_getMangling(instance));
}

std::string tuned_values(const function& declared) {
  std::vector<std::string_view> values;
  for (const template_parameter& each : declared.template_parameters) {
    if (each.is_tuned) values.push_back(each.value);
  }
  return values.empty() ? "" : fmt::format("<{}>", fmt::join(values, ", "));
}

}  // namespace ec::bundler
