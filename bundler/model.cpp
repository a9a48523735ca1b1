#include "bundler/model.hpp"

#include "base/text.hpp"

namespace ec::bundler {
namespace {

std::string prefix_of(std::span<const namespace_name> namespaces) {
  std::string prefix;
  for (const namespace_name& space : namespaces) {
    if (!space.is_inline) prefix += space.name + "::";
  }
  return prefix;
}

constexpr std::string_view integer_types[] = {
    "char",         "signed char", "unsigned char", "short",     "unsigned short",    "int",
    "unsigned int", "long",        "unsigned long", "long long", "unsigned long long"};
constexpr std::string_view other_number_types[] = {"bool",
                                                   "std::byte",
                                                   "float",
                                                   "double",
                                                   "long double",
                                                   "std::complex<float>",
                                                   "std::complex<double>"};

bool is_among(std::string_view type, std::span<const std::string_view> types) {
  return std::ranges::count(types, type) != 0;
}

bool is_number(std::string_view type) {
  return is_among(type, integer_types) || is_among(type, other_number_types);
}

}  // namespace

std::string membership::qualifiers() const {
  return (is_const ? " const" : "") + (reference.empty() ? "" : " " + reference);
}

std::string membership::object_type(std::string_view of_class) const {
  return (is_const ? "const " : "") + std::string(of_class) + (reference == "&&" ? " &&" : " &");
}

std::vector<template_parameter> function::all_template_parameters() const {
  std::vector<template_parameter> all = member.template_parameters;
  all.insert(all.end(), template_parameters.begin(), template_parameters.end());
  return all;
}

std::vector<namespace_name> function::scopes() const {
  std::vector<namespace_name> all = namespaces;
  for (const std::string& each : member.classes) all.push_back({each});
  return all;
}

std::string function::qualified_name() const {
  return (is_member() ? member.type + "::" : prefix_of(namespaces)) + name +
         (is_instance ? arguments : "");
}

std::string function::family_name() const { return prefix_of(scopes()) + name; }

bool function::is_meant_by(const std::string& written) const {
  std::string own = qualified_name();
  std::erase(own, ' ');
  return written == detail::without_arguments(written) || detail::names(written, own) ||
         (is_instance && (detail::names(written, listed_as) || detail::names(listed_as, written)));
}

std::string function::parameter_types() const {
  std::string list;
  for (const parameter& each : parameters) list += (list.empty() ? "" : ", ") + each.type;
  return "(" + list + ")";
}

std::string function::signature() const { return result + " " + parameter_types(); }

bool bundle::is_plannable() const {
  if (declared.is_generic) return false;
  return is_extension || metric || !adapters.empty() ||
         std::ranges::any_of(
             variants, [](const variant& each) { return each.metric || !each.adapters.empty(); });
}

std::vector<const measure*> bundle::measures() const {
  std::vector<const measure*> all;
  if (!is_plannable()) return all;
  if (metric) all.push_back(&*metric);
  if (key) all.push_back(&*key);
  for (const variant& each : variants) {
    if (each.metric) all.push_back(&*each.metric);
  }
  return all;
}

std::size_t bundle::length_parameter() const {
  const auto is_metric = [&](const parameter& each) {
    return metric && each.name == metric->expression.text && is_among(each.type, integer_types);
  };
  return static_cast<std::size_t>(std::ranges::find_if(declared.parameters, is_metric) -
                                  declared.parameters.begin());
}

bool bundle::is_plain() const {
  bool has_array = false;
  for (const parameter& each : declared.parameters) {
    std::string_view type = each.type;
    if (type.starts_with("const ") && type.ends_with(" &")) type = type.substr(6, type.size() - 8);
    const bool is_pointer = type.ends_with(" *");
    const bool is_array = is_pointer || (type.starts_with("std::span<") && type.ends_with('>'));
    if (is_array)
      type = is_pointer ? type.substr(0, type.size() - 2) : type.substr(10, type.size() - 11);
    if (is_array && type.starts_with("const ")) type.remove_prefix(6);
    if (!is_number(type) || (is_pointer && length_parameter() == declared.parameters.size()))
      return false;
    has_array = has_array || is_array;
  }
  return has_array && adapters.empty() && checks.empty() && !is_extension &&
         (declared.result == "void" || is_number(declared.result));
}

std::size_t bundle::reference() const {
  const auto last = std::ranges::max_element(variants, {}, [](const variant& each) {
    return std::tuple(each.is_reference, each.always_runs(), each.unconditional(), &each);
  });
  return static_cast<std::size_t>(last - variants.begin());
}

const variant* bundle::last_resort() const {
  const auto last = std::ranges::find_if(variants.rbegin(), variants.rend(), &variant::always_runs);
  return last != variants.rend() ? &*last : nullptr;
}

std::optional<std::string> look_up(const std::string& name, const std::vector<namespace_name>& from,
                                   const std::set<std::string>& known) {
  for (std::size_t depth = from.size() + 1; depth-- > 0;) {
    std::string candidate = prefix_of(std::span(from).first(depth)) + name;
    if (known.contains(candidate)) return candidate;
  }
  const auto matches = [&](const std::string& qualified) { return detail::names(name, qualified); };
  if (std::ranges::count_if(known, matches) != 1) return std::nullopt;
  return *std::ranges::find_if(known, matches);
}

}  // namespace ec::bundler
