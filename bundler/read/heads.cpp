// libclang has no parts of a declaration to offer but its printed form, so this takes that apart.
#include "bundler/read/heads.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "bundler/read/members.hpp"
#include "bundler/read/templates.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

using detail::trim;

/// What follows any "template <...>".
std::string_view after_parameters(std::string_view printed) {
  return trim(printed.starts_with("template <") ? printed.substr(end_of_group(printed, 9))
                                                : printed);
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trim(text.substr(0, text.size() - suffix.size()));
  return true;
}

/// In any order.
void remove_suffixes(std::string_view& text, std::initializer_list<std::string_view> suffixes) {
  while (std::ranges::any_of(suffixes, [&](auto each) { return remove_suffix(text, each); })) {
  }
}

std::string head_of(const cursor& declared, std::string_view constraint) {
  std::vector<std::string> list;
  for (const template_parameter& each : template_parameters_of(declared)) {
    if (!each.is_invented()) list.push_back(each.declaration);
  }
  if (list.empty()) return "";
  return fmt::format("template <{}> {}{}", fmt::join(list, ", "), constraint,
                     constraint.empty() ? "" : " ");
}

std::string class_head(const cursor& declared) {
  const std::string printed = declared.printed_head();
  const std::string_view rest = after_parameters(printed);
  std::size_t end = rest.size();
  for (const char* key : {"class ", "struct ", "union "})
    end = std::min(end, rest.find(key + declared.name()));
  return head_of(declared, trim(rest.substr(0, end)));
}

/// "filter<T, N>::"
std::string qualifier_for(const cursor& owner) {
  if (!owner.is(CXCursor_ClassTemplate)) return take(clang_getCursorDisplayName(owner)) + "::";
  std::vector<std::string> names;
  for (const template_parameter& each : template_parameters_of(owner))
    names.push_back(each.name + (each.is_pack ? "..." : ""));
  return fmt::format("{}<{}>::", owner.name(), fmt::join(names, ", "));
}

struct function_parts {
  /// The constraint before it; and all that follows its parameters, with the result.
  std::string constraint;
  std::string tail;
};

std::optional<function_parts> parts_of(const cursor& declared, const function& described) {
  const std::string printed = declared.printed_head();
  const std::string_view rest = after_parameters(printed);
  const std::string opening = described.name + "(";
  std::size_t name = rest.find(opening);
  while (name != std::string_view::npos && name > 0 && is_word_character(rest[name - 1]))
    name = rest.find(opening, name + 1);
  if (name == std::string_view::npos) return std::nullopt;
  std::string_view before = trim(rest.substr(0, name));
  std::string_view after = rest.substr(end_of_group(rest, name + described.name.size()));
  remove_suffixes(after, {"= 0", "override", "final"});
  std::string tail = (after.empty() || after.starts_with(' ') ? "" : " ") + std::string(after);
  if (!remove_suffix(before, "auto")) {
    if (!remove_suffix(before, described.spelled_result)) return std::nullopt;
    tail.insert(std::min(tail.find(" requires "), tail.size()), " -> " + described.spelled_result);
  }
  remove_suffixes(before, {"static", "inline", "virtual", "extern"});
  return function_parts{before.starts_with("requires ") ? std::string(before) : "", tail};
}

}  // namespace

std::string template_head(const cursor& declared, const function& described) {
  return head_of(declared, parts_of(declared, described).value_or(function_parts()).constraint);
}

std::string definition_head(const cursor& declared, const function& described) {
  const auto parts = parts_of(declared, described);
  if (!parts) return "";
  std::string heads;
  std::string qualifier;
  for (const cursor& owner : classes_of(declared)) {
    if (owner.is(CXCursor_ClassTemplate)) heads += class_head(owner);
    qualifier += qualifier_for(owner);
  }
  std::vector<std::string> parameters;
  for (const parameter& each : described.declared_parameters())
    parameters.push_back(declarator(each.spelled, each.name));
  return fmt::format("{}{}@{}auto {}{}({}){}", heads, head_of(declared, parts->constraint),
                     described.is_inline ? "inline " : "", qualifier, described.name,
                     fmt::join(parameters, ", "), parts->tail);
}

}  // namespace ec::bundler
