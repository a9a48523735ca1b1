#include "bundler/read/members.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/files.hpp"
#include "bundler/read/templates.hpp"
#include "bundler/read/tokens.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

struct member_name {
  bool needs_object = false;
  bool is_type = false;
  bool is_template = false;
};

using member_names = std::map<std::string, member_name, std::less<>>;

/// A class's own hide those of its bases.
void add_names(const cursor& owner, member_names& into) {
  std::vector<cursor> bases;
  for (const cursor& each : owner.children()) {
    const bool is_nameless = clang_Cursor_isAnonymousRecordDecl(each) != 0;
    if (is_nameless || (each.is(CXCursor_EnumDecl) && clang_EnumDecl_isScoped(each) == 0))
      add_names(each, into);
    switch (each.kind()) {
      case CXCursor_CXXBaseSpecifier:
        if (!is_dependent(each.type())) bases.emplace_back(clang_getTypeDeclaration(each.type()));
        break;
      case CXCursor_FieldDecl:
      case CXCursor_UsingDeclaration:
      case CXCursor_CXXMethod:
      case CXCursor_FunctionTemplate:
        into.emplace(each.name(), member_name{.needs_object = clang_CXXMethod_isStatic(each) == 0,
                                              .is_template = each.is(CXCursor_FunctionTemplate)});
        break;
      case CXCursor_VarDecl:
      case CXCursor_EnumConstantDecl: into.emplace(each.name(), member_name{}); break;
      case CXCursor_TypeAliasDecl:
      case CXCursor_TypedefDecl:
      case CXCursor_EnumDecl:
      case CXCursor_StructDecl:
      case CXCursor_ClassDecl:
      case CXCursor_UnionDecl: into.emplace(each.name(), member_name{.is_type = true}); break;
      default: break;
    }
  }
  for (const cursor& base : bases) {
    // libclang shows no members of what it has instantiated.
    const cursor defined =
        clang_getCursorDefinition(base.children().empty() ? base.pattern() : base);
    if (defined.valid() && defined != owner) add_names(defined, into);
  }
}

std::string from_outside(std::string_view text, const member_names& names,
                         const function& declared) {
  std::string made;
  while (!text.empty()) {
    const bool is_qualified = ends_in_qualifier(made);
    const std::string_view token = next_token(text);
    const std::string_view next = detail::trim(text);
    const auto found = names.find(token);
    if (token == "this" && declared.member.has_object) {
      made += fmt::format("(&{})", object_name);
    } else if (!is_qualified && token == declared.member.classes.back() && !next.starts_with('<')) {
      made += class_name;
    } else if (is_qualified || found == names.end()) {
      made += token;
    } else {
      const auto [needs_object, is_type, is_template] = found->second;
      made += needs_object && declared.member.has_object
                  ? fmt::format("{}.", object_name)
                  : fmt::format("{}{}::",
                                is_type && !next.starts_with("::") && !made.ends_with("typename ")
                                    ? "typename "
                                    : "",
                                class_name);
      made.append(is_template && next.starts_with('<') ? "template " : "").append(token);
    }
  }
  return made;
}

}  // namespace

std::vector<cursor> classes_of(const cursor& declared) {
  std::vector<cursor> list;
  for (cursor at = declared.parent(); at.is_class(); at = at.parent())
    list.insert(list.begin(), at);
  return list;
}

membership read_membership(unit& parsed, const cursor& declared) {
  membership read;
  for (const cursor& each : classes_of(declared)) {
    read.classes.push_back(each.name());
    if (each.is(CXCursor_ClassTemplate))
      std::ranges::move(template_parameters_of(each), std::back_inserter(read.template_parameters));
  }
  if (read.classes.empty()) return read;
  const cursor owner = declared.parent();
  read.type =
      read.template_parameters.empty() ? canonical_spelling(owner.type()) : owner.qualified_name();
  read.usr = owner.usr();
  read.header = parsed.locate(owner.location()).where.file;
  read.has_object = clang_CXXMethod_isStatic(declared) == 0;
  read.is_const = clang_CXXMethod_isConst(declared) != 0;
  const CXRefQualifierKind reference = clang_Type_getCXXRefQualifier(declared.type());
  read.reference = reference == CXRefQualifier_None     ? ""
                   : reference == CXRefQualifier_LValue ? "&"
                                                        : "&&";
  read.is_public = clang_getCXXAccessSpecifier(declared) == CX_CXXPublic;
  return read;
}

std::string member_obstacle(unit& parsed, const marked_function& marked, bool is_bundle) {
  const cursor& declared = marked.declarations.front();
  for (const cursor& each : classes_of(declared)) {
    if (is_source_file(parsed.locate(each.location()).where.file))
      return "is in a class that only a source file defines; move the class to a header";
    if (each.is(CXCursor_ClassTemplatePartialSpecialization))
      return "is in a partial specialisation; move it to a base class that is a primary template";
    if (clang_getCXXAccessSpecifier(each) > CX_CXXPublic)
      return fmt::format("is in '{}', which the generated file cannot name; make that class public",
                         each.name());
  }
  if (is_bundle) return {};
  if (marked.find("EC_VARIANT") == nullptr)
    return "is a member; make it a free function, which takes any object first";
  if (clang_CXXMethod_isVirtual(declared) != 0) {
    return "is virtual, so an override could need another CPU; make the bundle virtual instead, "
           "and "
           "override that";
  }
  return {};
}

marked_function seen_from_outside(marked_function marked, const function& declared) {
  member_names names;
  add_names(marked.declarations.front().parent(), names);
  for (const parameter& each : declared.parameters) names.erase(each.name);
  for (const template_parameter& each : declared.all_template_parameters()) names.erase(each.name);
  for (annotation& used : marked.annotations) used.text = from_outside(used.text, names, declared);
  return marked;
}

}  // namespace ec::bundler
