#include "bundler/read/entities.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "bundler/generic.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/heads.hpp"
#include "bundler/read/instances.hpp"

namespace ec::bundler {
namespace {

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::string why_undefinable(const bundle& read, const marked_function& marked,
                            const reading_options& options) {
  const function& declared = read.declared;
  if ((read.is_for_header() || declared.is_member()) && read.head.empty())
    return "has a result that ecbundle cannot repeat; give its type an alias";
  if (!options.header.empty()) return {};
  if (declared.is_inline) {
    return "is inline, so its callers need its definition; give generate --header FILE and "
           "include that, or remove 'inline'";
  }
  if (declared.is_generic && instance_names(marked, declared).empty()) {
    return "is a template; list its instances in EC_INSTANCES, or give generate --header FILE "
           "and include that";
  }
  return {};
}

}  // namespace

bundle bundle_from(const marked_function& marked, function declared, bool given,
                   const reading_options& options, diagnostics& found) {
  const annotation& naming = naming_annotation(marked);
  bundle read{std::move(declared), given, without_blanks(naming.text), naming.locate(0)};
  const function& own = read.declared;
  read.learns = marked.find("EC_LEARNS") != nullptr;
  if (read.is_for_header() || own.is_member()) read.head = definition_head(naming.declaration, own);
  // clang drops the tag from a member of a class template, unless the definition has it too.
  if (!read.head.empty() && marked.find("EC_INSTANCES") != nullptr)
    read.head.insert(read.head.find('@'), "EC_DETAIL_HINT ");
  if (const std::string why = why_undefinable(read, marked, options);
      !why.empty() && given && !options.is_extending)
    found.error(own.where, fmt::format("bundle '{}' {}", own.name, why));
  if (own.is_generic) {
    read.around.includes.insert(own.is_member() ? own.member.header : own.where.file);
    read.needs_arguments = needs_its_arguments(own);
    read.is_walked = !options.is_extending && (options.is_standalone || !options.header.empty());
  }
  return read;
}

std::optional<variant> variant_from(const marked_function& marked, function declared,
                                    diagnostics& found) {
  const annotation& naming = naming_annotation(marked);
  variant read;
  read.declared = std::move(declared);
  read.bundle_name = without_blanks(naming.text);
  read.bundle_name_at = naming.locate(0);
  read.is_generator = naming.macro == "EC_GENERATOR";
  read.is_description = read.is_generator || naming.macro == "EC_MAPREDUCE";
  read.may_decline = marked.find("EC_MAY_DECLINE") != nullptr;
  if (read.declared.is_c && (read.is_description || read.may_decline)) {
    found.error(naming.at.where, fmt::format("{} needs C++, and '{}' is read as C",
                                             read.may_decline ? "EC_MAY_DECLINE" : naming.macro,
                                             read.declared.name));
    return std::nullopt;
  }
  read.is_reference = marked.find("EC_REFERENCE") != nullptr;
  for (const annotation& used : marked.annotations) {
    if (used.macro == "EC_TRAITS")
      std::ranges::copy(detail::split(used.text, ","), std::back_inserter(read.traits));
  }
  return read;
}

std::optional<helper> helper_from(const marked_function& marked, function declared,
                                  diagnostics& found) {
  const annotation& naming = naming_annotation(marked);
  if (declared.is_c) {
    found.error(naming.at.where,
                fmt::format("{} needs C++; move '{}' to a C++ file", naming.macro, declared.name));
    return std::nullopt;
  }
  helper read;
  read.declared = std::move(declared);
  read.serves = naming.macro == "EC_ADAPTER" ? purpose::adapter
                : naming.macro == "EC_CHECK" ? purpose::check
                                             : purpose::strategy;
  read.target = without_blanks(naming.text);
  read.target_at = naming.locate(0);
  return read;
}

void include_types(unit& parsed, const cursor& declared, header_map& headers, bundle& read,
                   diagnostics& found) {
  std::vector<CXType> types;
  if (read.declared.from_header) read.around.includes.insert(read.declared.where.file);
  if (!read.declared.from_header || read.declared.is_instance) types.push_back(declared.type());
  if (read.declared.is_member()) types.push_back(declared.parent().type());
  const CXCursor instance = declared.with_template_arguments();
  for (int i = 0; i < clang_Cursor_getNumTemplateArguments(instance); ++i)
    types.push_back(clang_Cursor_getTemplateArgumentType(instance, static_cast<unsigned>(i)));
  for (const CXType& type : types) {
    const auto hidden = headers.add_type(type, read.around.includes);
    if (!hidden) continue;
    return found.error(
        read.declared.where,
        fmt::format("bundle '{}' uses the type '{}', which is declared only in a source "
                    "file; move it to a header",
                    read.declared.name, hidden->name()),
        {{parsed.locate(hidden->location()).where, "declared here"}});
  }
}

include home_of(unit& parsed, const marked_function& marked, const variant& read) {
  const cursor defined = clang_getCursorDefinition(marked.declarations.front());
  const std::string file = parsed.locate(defined.location()).where.file;
  return read.declared.is_member() && !file.empty() ? file : read.declared.where.file;
}

}  // namespace ec::bundler
