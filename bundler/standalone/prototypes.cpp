#include "bundler/standalone/prototypes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bundler/emit/layout.hpp"
#include "bundler/files.hpp"
#include "bundler/standalone/expressions.hpp"

namespace ec::bundler {
namespace {

std::string list_of(const std::vector<std::string>& parameters) {
  return parameters.empty() ? "void" : fmt::format("{}", fmt::join(parameters, ", "));
}

/// The bundle, with types that mean the same beside `other`.
function seen_from(const function& other, function bundle) {
  if (absolute_prefix(other.namespaces).starts_with(absolute_prefix(bundle.namespaces)))
    return bundle;
  bundle.spelled_result = bundle.result;
  for (parameter& each : bundle.parameters) each.spelled = each.type;
  return bundle;
}

std::string in_namespaces(const function& declared, const std::string& code) {
  return open_namespaces(declared.namespaces) + code + close_namespaces(declared.namespaces);
}

/// As a clause sees it.
std::string observed(const parameter& each, bool is_c) {
  if (is_c || each.passed == passing::lvalue || each.type.ends_with('*') ||
      !is_plain_type(each.type))
    return each.spelled;
  const std::string base = each.spelled.substr(0, each.spelled.find_last_not_of("& ") + 1);
  return base.starts_with("const ") ? base + " &" : base + " const &";
}

}  // namespace

std::string prototype(const function& spelling, std::string_view name) {
  std::vector<std::string> list;
  for (const parameter& each : spelling.parameters)
    list.push_back(declarator(each.spelled, each.name));
  return declarator(spelling.spelled_result, fmt::format("{}({})", name, list_of(list)));
}

std::string passed_arguments(const function& declared) {
  std::vector<std::string> list;
  for (const parameter& each : declared.parameters) {
    const bool moves = each.passed == passing::rvalue || each.copied != copying::trivial;
    list.push_back(moves ? fmt::format("static_cast<decltype({0}) &&>({0})", each.name)
                         : each.name);
  }
  return fmt::format("({})", fmt::join(list, ", "));
}

std::string linkage_of(const function& declared, bool is_c) {
  return !is_c && declared.c_linkage ? "extern \"C\" " : "";
}

std::optional<include> header_of(const function& variant, bool is_c) {
  const bool is_for_c_alone = variant.is_c && !is_c && !variant.from_header;
  if (variant.is_member()) return variant.member.header;
  if (is_source_file(variant.where.file) || is_for_c_alone) return std::nullopt;
  return variant.where.file;
}

std::string declare_variant(const function& declared, const function& bundle, bool is_c,
                            std::string& code) {
  const std::string prefix = declared.is_member() ? declared.member.type + "::"
                             : is_c               ? ""
                                                  : absolute_prefix(declared.namespaces);
  if (header_of(declared, is_c)) {
    // It may be a macro's argument.
    const std::string name = prefix + declared.name + declared.arguments;
    return name.find(',') != std::string::npos ? "(" + name + ")" : name;
  }
  if (!declared.symbol.empty()) {
    throw fatal_error(
        fmt::format("variant '{}' is a specialisation, so a standalone file needs its template; "
                    "declare both, with the annotations, in a header",
                    declared.name));
  }
  const std::string line = prototype(seen_from(declared, bundle), declared.name) +
                           (declared.is_noexcept && !is_c ? " noexcept;" : ";");
  if (is_c || !declared.is_c) {
    code += in_namespaces(declared, linkage_of(declared, is_c) + line + "\n");
    return prefix + declared.name;
  }
  code += fmt::format("namespace {} {{ extern \"C\" {} }}\n", c_namespace, line);
  return fmt::format("::{}::{}", c_namespace, declared.name);
}

expression_function function_for(const std::string& name, std::string_view result,
                                 const std::string& expression, const function& owner,
                                 const surroundings& around, const function& bundle, bool is_c) {
  renaming owners;
  for (std::size_t i = 0; i < bundle.parameters.size(); ++i)
    owners[bundle.parameters[i].name] = owner.parameters[i].name;
  const function spelling = seen_from(owner, bundle);
  auto named = tokens_in(expression);
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  // From the last, since the bound of an array may name an earlier one.
  for (std::size_t i = bundle.parameters.size(); i-- > 0;) {
    if (!named.contains(owner.parameters[i].name)) continue;
    std::string type = observed(spelling.parameters[i], is_c);
    if (const auto bound = type.find('['); bound != std::string::npos) {
      type = type.substr(0, bound) + renamed(type.substr(bound), owners);
      named.merge(tokens_in(type.substr(bound)));
    }
    parameters.insert(parameters.begin(), declarator(type, owner.parameters[i].name));
    arguments.insert(arguments.begin(), bundle.parameters[i].name);
  }
  std::string code = fmt::format("static inline {} {}({}) {{ return {}; }}\n", result, name,
                                 list_of(parameters), expression);
  std::string prefix = is_c ? "" : absolute_prefix(owner.namespaces);
  std::vector<std::string> declarations = plain_declarations(around);
  if (owner.is_member())
    declarations.push_back(fmt::format("using {} = {};", class_name, owner.member.type));
  if (!declarations.empty()) {
    code =
        fmt::format("namespace {}_scope {{\n{}\n{}}}\n", name, fmt::join(declarations, "\n"), code);
    prefix += name + "_scope::";
  }
  return {in_namespaces(owner, code),
          fmt::format("{}{}({})", prefix, name, fmt::join(arguments, ", "))};
}

}  // namespace ec::bundler
