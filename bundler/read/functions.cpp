#include "bundler/read/functions.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/layouts.hpp"
#include "bundler/read/members.hpp"
#include "bundler/read/templates.hpp"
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
    annotation_rule{"EC_INSTANCES", role::bundle, false, true},
    annotation_rule{"EC_LEARNS", role::bundle, false, false},
    annotation_rule{"EC_VARIANT", role::variant, true, false},
    annotation_rule{"EC_MAPREDUCE", role::variant, true, false},
    annotation_rule{"EC_GENERATOR", role::variant, true, false},
    annotation_rule{"EC_REQUIRES", role::variant, false, true},
    annotation_rule{"EC_TARGETS", role::variant, false, false},
    annotation_rule{"EC_TUNE", role::variant, false, true},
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
  if (used.macro == "EC_TARGETS" && defining != nullptr && defining->macro == "EC_MAPREDUCE")
    return "a description is compiled for each CPU level already; remove EC_TARGETS";
  if (used.macro == "EC_TARGETS" && defining != nullptr && defining->macro == "EC_GENERATOR")
    return "a generator is compiled for the CPU that runs it; remove EC_TARGETS";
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
  const cursor& declared = marked.declarations.front();
  return clang_Cursor_getStorageClass(declared) == CX_SC_Static && !declared.parent().is_class();
}

bool is_templated(const cursor& declared) {
  return declared.is(CXCursor_FunctionTemplate) ||
         std::ranges::count(classes_of(declared), CXCursor_ClassTemplate, &cursor::kind) != 0;
}

/// libclang does not say so of a template.
bool has_specifier(const marked_function& marked, std::string_view word) {
  return std::ranges::any_of(marked.declarations, [&](const cursor& each) {
    const std::string printed = each.printed_head();
    return tokens_in(printed.substr(0, printed.rfind(each.name() + "("))).contains(word);
  });
}

/// A tuned template may be in a source file, if that instantiates it. libclang does not show such
/// lines, so the text must.
bool is_instantiated_in_source(unit& parsed, const marked_function& marked) {
  const cursor& declared = marked.declarations.back();
  const position at = parsed.locate(declared.location());
  if (marked.find("EC_TUNE") == nullptr || !is_source_file(at.where.file)) return false;
  const std::string_view source = parsed.contents(at.file);
  const std::string use = declared.name() + "<";
  for (auto found = source.find(use); found != std::string_view::npos;
       found = source.find(use, found + 1)) {
    const std::size_t start = source.find_last_of(";{}", found) + 1;
    const std::string_view before = source.substr(start, found - start);
    const std::size_t keyword = before.rfind("template ");
    if (keyword != std::string_view::npos &&
        !detail::trim(before.substr(keyword + 9)).starts_with('<'))
      return true;
  }
  return false;
}

bool needs_its_header(unit& parsed, const marked_function& marked) {
  const cursor& declared = marked.declarations.front();
  if (const cursor defined = clang_getCursorDefinition(declared);
      declared.parent().is_class() && defined.valid())
    return !is_source_file(parsed.locate(defined.location()).where.file);
  return is_static(marked) ||
         (is_templated(declared) && !is_instantiated_in_source(parsed, marked)) ||
         any_declaration(marked, clang_Cursor_isFunctionInlined);
}

std::string bundle_obstacle(unit& parsed, const marked_function& marked) {
  const cursor& declared = marked.declarations.back();
  if (any_declaration(marked, clang_isCursorDefinition))
    return "has a body, but ecbundle writes that; make this body a variant with another name";
  if (clang_getCursorResultType(declared).kind == CXType_Auto)
    return "needs a declared result type";
  if (!is_templated(declared) && marked.find("EC_INSTANCES") != nullptr)
    return "is not a template; remove EC_INSTANCES";
  if (is_templated(declared) && marked.find("EC_INTERFACE") != nullptr)
    return "is a template, which an interface cannot be; declare one for each instance";
  if (!needs_its_header(parsed, marked)) return {};
  if (parsed.is_c) return "is inline, which needs C++; remove 'inline'";
  if (has_specifier(marked, "constexpr") || has_specifier(marked, "consteval"))
    return "is constexpr, but chooses at run time; make it inline";
  if (is_source_file(parsed.locate(declared.location()).where.file))
    return "is inline or a template, in a source file; move it to a header";
  return {};
}

/// Why the generated file could not define or call this function, or nothing.
std::string obstacle(unit& parsed, const marked_function& marked, role played) {
  const cursor& declared = marked.declarations.back();
  const bool is_template = declared.is(CXCursor_FunctionTemplate);
  if (declared.parent().is_class()) {
    if (std::string fault = member_obstacle(parsed, marked, played == role::bundle); !fault.empty())
      return fault;
  }
  if (clang_getCursorLinkage(declared) != CXLinkage_External) {
    for (cursor at = declared.parent(); at.is(CXCursor_Namespace) || at.is_class();
         at = at.parent()) {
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
  if (played == role::bundle) return bundle_obstacle(parsed, marked);
  if (const bool generates = marked.find("EC_GENERATOR") != nullptr;
      generates || marked.find("EC_MAPREDUCE") != nullptr) {
    if (starts_with_context(declared)) {
      return generates ? "takes a context; have the function that it gives to 'drive' take that"
                       : "takes a context, which is for its lowerings to use";
    }
    if (!needs_its_header(parsed, marked) ||
        is_source_file(parsed.locate(declared.location()).where.file)) {
      return "is compiled with the generated file; make it inline, in a header that ecbundle is "
             "given";
    }
  } else if (const bool is_inline = any_declaration(marked, clang_Cursor_isFunctionInlined);
             (declared.parent().is_class() ? is_inline : needs_its_header(parsed, marked)) &&
             is_source_file(parsed.locate(declared.location()).where.file)) {
    if (is_template && marked.find("EC_TUNE") != nullptr) {
      return "is a template in a source file; move it to a header, or instantiate each combination "
             "there, as in 'template void kernel<16>(int);'";
    }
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
  described.member = read_membership(parsed, declared);
  described.name = declared.name();
  described.usr = declared.usr();
  described.is_c = parsed.is_c;
  described.is_template = is_templated(declared);
  described.template_parameters = template_parameters_of(declared);
  if (declared.is(CXCursor_FunctionTemplate)) described.arguments = "<>";
  described.is_inline = played == role::bundle && !parsed.is_c && has_specifier(marked, "inline");
  described.is_defined = any_declaration(marked, clang_isCursorDefinition);
  described.exported =
      clang_getCursorVisibility(declared) == CXVisibility_Default &&
      std::ranges::count(declared.children(), CXCursor_VisibilityAttr, &cursor::kind) != 0;
  described.from_header = played == role::bundle ? !is_source_file(described.where.file)
                                                 : needs_its_header(parsed, marked);
  if (described.is_template) {
    described.is_generic = played != role::helper;
    described.is_constrained = is_constrained(declared);
    if (described.is_generic) read_signature(declared, played, described);
    return described;
  }
  described.c_linkage = !take(clang_Cursor_getMangling(declared)).starts_with("_Z");
  read_signature(declared, played, described);
  if (played == role::variant && declared.pattern() != declared && !described.is_member()) {
    described.name = declared.name_with_arguments();
    described.symbol = take(clang_Cursor_getMangling(declared));
  }
  return described;
}

void instantiate(const cursor& instance, role played, function& generic) {
  generic.is_generic = false;
  generic.parameters.clear();
  read_values(instance, generic);
  if (generic.is_member()) generic.member.type = canonical_spelling(instance.parent().type());
  read_signature(instance, played, generic);
}

void read_signature(const cursor& declared, role played, function& into) {
  const CXType type = declared.type();
  into.is_noexcept = clang_getExceptionSpecificationType(type) ==
                     CXCursor_ExceptionSpecificationKind_BasicNoexcept;
  into.spelled_result = take(clang_getTypeSpelling(clang_getCursorResultType(declared)));
  into.result = is_dependent(clang_getResultType(type))
                    ? into.spelled_result
                    : canonical_spelling(clang_getResultType(type));
  into.written_result = written_spelling(clang_getCursorResultType(declared), into.result);
  const auto note_layouts = [&](CXType of) {
    if (!into.is_generic) add_layouts(of, into.layouts);
  };
  // A description's result is its code.
  if (played == role::bundle) note_layouts(clang_getResultType(type));
  if (const membership& member = into.member; member.has_object) {
    const std::string object = member.object_type(member.type);
    into.parameters.push_back({std::string(object_name), object, object, object,
                               member.reference == "&&" ? passing::rvalue : passing::lvalue,
                               copying::trivial,
                               into.is_generic && !member.template_parameters.empty()});
    note_layouts(declared.parent().type());
  }
  into.takes_context = played == role::variant && starts_with_context(declared);
  const std::vector<cursor> parameters = parameters_of(declared);
  for (unsigned i = into.takes_context ? 1 : 0; i < parameters.size(); ++i) {
    const CXType adjusted = clang_getArgType(type, i);
    note_layouts(adjusted);
    parameter read{parameters[i].name(),
                   canonical_spelling(adjusted),
                   {},
                   take(clang_getTypeSpelling(clang_getCursorType(parameters[i]))),
                   passing_of(adjusted)};
    read.is_dependent = into.is_generic && (is_dependent(adjusted) || read.is_pack());
    if (read.is_dependent) read.type = read.spelled;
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
  for (cursor at = declared.parent(); at.is(CXCursor_Namespace) || at.is_class();
       at = at.parent()) {
    if (at.is_class()) continue;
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
