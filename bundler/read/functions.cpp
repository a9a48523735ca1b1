#include "bundler/read/functions.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/layouts.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

struct annotation_rule {
  std::string_view macro;
  role owner;
  /// It is what gives a function its role.
  bool defining;
  bool repeatable;
};

constexpr std::array rules{
    annotation_rule{"EC_BUNDLE", role::bundle, true, false},
    annotation_rule{"EC_INTERFACE", role::bundle, true, false},
    annotation_rule{"EC_METRIC", role::bundle, false, false},
    annotation_rule{"EC_PLAN_KEY", role::bundle, false, false},
    annotation_rule{"EC_TOLERANCE", role::bundle, false, false},
    annotation_rule{"EC_IN_PLACE", role::bundle, false, true},
    annotation_rule{"EC_VARIANT", role::variant, true, false},
    annotation_rule{"EC_MAPREDUCE", role::variant, true, false},
    annotation_rule{"EC_GENERATOR", role::variant, true, false},
    annotation_rule{"EC_REQUIRES", role::variant, false, true},
    annotation_rule{"EC_TRAITS", role::variant, false, true},
    annotation_rule{"EC_MAY_DECLINE", role::variant, false, false},
    annotation_rule{"EC_RANK", role::variant, false, false},
    annotation_rule{"EC_REFERENCE", role::variant, false, false},
    annotation_rule{"EC_HIGHWAY_TARGET", role::variant, false, false},
    annotation_rule{"EC_ADAPTER", role::helper, true, false},
    annotation_rule{"EC_STRATEGY", role::helper, true, false},
    annotation_rule{"EC_CHECK", role::helper, true, false},
};

const annotation_rule& rule_of(const annotation& used) {
  const auto* rule = std::ranges::find(rules, used.macro, &annotation_rule::macro);
  if (rule == rules.end()) {
    throw fatal_error(
        fmt::format("{} is unknown to this ecbundle, which is older than its headers", used.macro));
  }
  return *rule;
}

const annotation* defining_annotation(const marked_function& marked) {
  const auto found = std::ranges::find_if(
      marked.annotations, [](const annotation& used) { return rule_of(used).defining; });
  return found != marked.annotations.end() ? &*found : nullptr;
}

/// What is wrong with `used`, on a function whose role comes from `defining`, or nothing.
std::string misuse(const marked_function& marked, const annotation& used,
                   const annotation* defining) {
  const annotation_rule& rule = rule_of(used);
  if (used.text.size() > max_annotation_bytes) {
    return fmt::format("{} expands to {} bytes, and the limit is {}; call a function from a header",
                       used.macro, used.text.size(), max_annotation_bytes);
  }
  if (!rule.repeatable && marked.find(used.macro) != &used) {
    return fmt::format("{} is given twice, with different arguments; keep one", used.macro);
  }
  if (rule.defining) {
    if (&used == defining) return {};
    return fmt::format("a function cannot be both {} and {}; write two", defining->macro,
                       used.macro);
  }
  if (defining != nullptr && rule.owner == rule_of(*defining).owner) return {};
  // A variant may have a metric of its own.
  if (defining != nullptr && used.macro == "EC_METRIC" && rule_of(*defining).owner == role::variant)
    return {};
  return fmt::format("{} belongs on a {}", used.macro,
                     rule.owner == role::bundle ? "bundle; put it beside EC_BUNDLE"
                                                : "variant; put it beside EC_VARIANT(bundle)");
}

bool any_declaration(const marked_function& marked, unsigned (*test)(CXCursor)) {
  return std::ranges::any_of(marked.declarations, [&](const cursor& c) { return test(c) != 0; });
}

bool is_static(const marked_function& marked) {
  return clang_Cursor_getStorageClass(marked.declarations.front()) == CX_SC_Static;
}

bool needs_its_header(const marked_function& marked) {
  return is_static(marked) || marked.declarations.front().is(CXCursor_FunctionTemplate) ||
         any_declaration(marked, clang_Cursor_isFunctionInlined);
}

/// Why the generated file could not define or call this function, or nothing.
std::string obstacle(unit& parsed, const marked_function& marked, role played) {
  const cursor& declared = marked.declarations.back();
  const bool is_template = declared.is(CXCursor_FunctionTemplate);
  if (clang_getCursorLinkage(declared) != CXLinkage_External) {
    for (cursor at = declared.parent(); at.is(CXCursor_Namespace); at = at.parent()) {
      if (clang_Cursor_isAnonymous(at) != 0) {
        return "is in an unnamed namespace, so the generated file cannot reach it; move it out";
      }
    }
    // The generated file gets a copy of its own.
    const bool is_copied = played == role::variant && is_static(marked) &&
                           any_declaration(marked, clang_isCursorDefinition) &&
                           !is_source_file(parsed.locate(declared.location()).where.file);
    if (!is_copied) {
      return "is static, or has a parameter whose type is private to its file, so the generated "
             "file cannot reach it; remove 'static', or move the type to a header";
    }
  }
  if (declared.type().kind == CXType_FunctionNoProto) return "has no prototype; write '(void)'";
  if (clang_Cursor_isVariadic(declared) != 0)
    return "has a '...' parameter, which cannot be passed on";
  if (parameters_of(declared).size() > max_parameters) {
    return fmt::format("has more than {} parameters", max_parameters);
  }
  if (played == role::bundle) {
    if (is_template) return "is a template; declare an overload for each type instead";
    if (needs_its_header(marked)) return "is inline or constexpr; ecbundle defines it out of line";
    if (any_declaration(marked, clang_isCursorDefinition)) {
      return "has a body, but ecbundle writes that; make this body a variant with another name";
    }
    if (clang_getCursorResultType(declared).kind == CXType_Auto)
      return "needs a declared result type";
  } else if (const bool generates = marked.find("EC_GENERATOR") != nullptr;
             generates || marked.find("EC_MAPREDUCE") != nullptr) {
    if (starts_with_context(declared)) {
      return generates ? "takes a context; have the function that it gives to 'drive' take that"
                       : "takes a context, which is for its lowerings to use";
    }
    if (!needs_its_header(marked) ||
        is_source_file(parsed.locate(declared.location()).where.file)) {
      return "is compiled with the generated file; make it inline, in a header that ecbundle is "
             "given";
    }
  } else if (needs_its_header(marked) &&
             is_source_file(parsed.locate(declared.location()).where.file)) {
    return is_template ? "is a template in a source file; move it to a header, and give that to "
                         "ecbundle as well"
                       : "is inline in a source file, so the generated file cannot call it; "
                         "remove 'inline' or 'constexpr', or move it to a header";
  }
  return {};
}

/// As written, unless that has parts, such as `decltype(a)`, that mean nothing elsewhere.
std::string written_spelling(CXType type, const std::string& canonical) {
  // A `const` or `__restrict` on the parameter itself would get in the way of passing it on.
  const CXType whole = clang_getCanonicalType(type);
  if (clang_equalTypes(whole, clang_getUnqualifiedType(whole)) == 0) return canonical;
  const std::string written = take(clang_getTypeSpelling(type));
  const bool portable =
      is_plain_type(canonical) && written.find_first_of("([") == std::string::npos;
  return portable ? written : canonical;
}

/// "kernel<int, 4>". libclang gives the arguments of a specialisation only in its printed form.
std::string with_template_arguments(const cursor& declared) {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declared);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, 1);
  const std::string printed = take(clang_getCursorPrettyPrinted(declared, policy));
  clang_PrintingPolicy_dispose(policy);
  const std::size_t begin = printed.find(declared.name() + "<");
  std::size_t end = begin + declared.name().size();
  for (int depth = 0; begin != std::string::npos && end < printed.size(); ++end) {
    depth += printed[end] == '<' ? 1 : printed[end] == '>' ? -1 : 0;
    if (depth == 0) return printed.substr(begin, end + 1 - begin);
  }
  return declared.name();
}

passing passing_of(CXType type) {
  if (type.kind == CXType_LValueReference) return passing::lvalue;
  return type.kind == CXType_RValueReference ? passing::rvalue : passing::value;
}

}  // namespace

std::optional<role> check_role(unit& parsed, const marked_function& marked, diagnostics& found) {
  const annotation* defining = defining_annotation(marked);
  for (const annotation& used : marked.annotations) {
    if (std::string fault = misuse(marked, used, defining); !fault.empty()) {
      found.error(used.at.where, std::move(fault));
      return std::nullopt;
    }
  }
  const role played = rule_of(*defining).owner;
  if (const std::string fault = obstacle(parsed, marked, played); !fault.empty()) {
    const cursor& declared = defining->declaration;
    const char* noun = played == role::bundle              ? "bundle"
                       : defining->macro == "EC_MAPREDUCE" ? "description"
                       : defining->macro == "EC_GENERATOR" ? "generator"
                       : played == role::variant           ? "variant"
                                                           : "function";
    found.error(parsed.locate(declared.location()).where,
                fmt::format("{} '{}' {}", noun, declared.name(), fault));
    return std::nullopt;
  }
  return played;
}

const annotation& naming_annotation(const marked_function& marked) {
  return *defining_annotation(marked);
}

function describe(unit& parsed, const marked_function& marked, role played) {
  // Clauses use the parameter names of the declaration that they stand on.
  const annotation* clauses = marked.find("EC_REQUIRES");
  const cursor declared = (clauses != nullptr ? *clauses : naming_annotation(marked)).declaration;
  function described;
  described.where = parsed.locate(declared.location()).where;
  described.namespaces = namespaces_of(declared);
  described.name = declared.name();
  described.usr = declared.usr();
  described.is_c = parsed.is_c;
  described.is_template = declared.is(CXCursor_FunctionTemplate);
  described.is_defined = any_declaration(marked, clang_isCursorDefinition);
  described.exported =
      clang_getCursorVisibility(declared) == CXVisibility_Default &&
      std::ranges::count(declared.children(), CXCursor_VisibilityAttr, &cursor::kind) != 0;
  described.from_header =
      played == role::bundle ? !is_source_file(described.where.file) : needs_its_header(marked);
  if (!described.is_template) {
    described.c_linkage = !take(clang_Cursor_getMangling(declared)).starts_with("_Z");
    read_signature(declared, played, described);
    if (played == role::variant && cursor(clang_getSpecializedCursorTemplate(declared)).valid()) {
      described.name = with_template_arguments(declared);
      described.symbol = take(clang_Cursor_getMangling(declared));
    }
  }
  return described;
}

void read_signature(const cursor& declared, role played, function& into) {
  const CXType type = declared.type();
  into.is_noexcept = clang_getExceptionSpecificationType(type) ==
                     CXCursor_ExceptionSpecificationKind_BasicNoexcept;
  into.result = canonical_spelling(clang_getResultType(type));
  into.written_result = written_spelling(clang_getCursorResultType(declared), into.result);
  into.spelled_result = take(clang_getTypeSpelling(clang_getCursorResultType(declared)));
  // A description's result is its code.
  if (played == role::bundle) add_layouts(clang_getResultType(type), into.layouts);
  into.takes_context = played == role::variant && starts_with_context(declared);
  const std::vector<cursor> parameters = declared.arguments();
  for (unsigned i = into.takes_context ? 1 : 0; i < parameters.size(); ++i) {
    const CXType adjusted = clang_getArgType(type, i);
    add_layouts(adjusted, into.layouts);
    parameter read{parameters[i].name(),
                   canonical_spelling(adjusted),
                   {},
                   take(clang_getTypeSpelling(clang_getCursorType(parameters[i]))),
                   passing_of(adjusted)};
    read.written = written_spelling(clang_getCursorType(parameters[i]), read.type);
    // The members of a parameter pack all have one name.
    if (read.name.empty() ||
        std::ranges::count(into.parameters, read.name, &parameter::name) != 0) {
      read.name = fmt::format("ec_argument_{}", i);
    }
    into.parameters.push_back(std::move(read));
  }
}

std::vector<namespace_name> namespaces_of(const cursor& declared) {
  std::vector<namespace_name> list;
  for (cursor at = declared.parent(); at.is(CXCursor_Namespace); at = at.parent()) {
    list.insert(list.begin(), {at.name(), clang_Cursor_isInlineNamespace(at) != 0});
  }
  return list;
}

std::vector<cursor> parameters_of(const cursor& declared) {
  if (!declared.is(CXCursor_FunctionTemplate)) return declared.arguments();
  std::vector<cursor> parameters = declared.children();
  std::erase_if(parameters, [](const cursor& child) { return !child.is(CXCursor_ParmDecl); });
  return parameters;
}

bool starts_with_context(const cursor& declared) {
  const std::vector<cursor> parameters = parameters_of(declared);
  return !parameters.empty() && canonical_spelling(parameters.front().type()) == "ec::context &";
}

std::vector<detail::in_place_record> read_in_place(const marked_function& marked,
                                                   const function& declared, diagnostics& found) {
  std::vector<std::string> names;
  for (const parameter& each : declared.parameters) names.push_back(each.name);
  std::vector<detail::in_place_record> pairs;
  for (const annotation& used : marked.annotations) {
    if (used.macro != "EC_IN_PLACE") continue;
    std::vector<std::size_t> positions;
    for (const std::string& name : detail::split(used.text, ", ")) {
      positions.push_back(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin()));
      if (positions.back() < names.size()) continue;
      found.error(used.at.where, fmt::format("in EC_IN_PLACE: bundle '{}' has no parameter '{}'{}",
                                             declared.name, name, detail::suggestion(name, names)));
      return {};
    }
    if (positions.size() != 2 || positions[0] == positions[1]) {
      found.error(used.at.where,
                  "EC_IN_PLACE takes two different parameters: the output, then the input");
      return {};
    }
    pairs.push_back({positions[0], positions[1]});
  }
  return pairs;
}

}  // namespace ec::bundler
