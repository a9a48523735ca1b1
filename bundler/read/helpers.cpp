// An adapter's result is often a struct that only its own source file defines. The generated file
// then gets a copy of that definition, in a namespace of its own so that a unity build has no
// clash, and finds the adapter by its symbol.
#include "bundler/read/helpers.hpp"

#include <fmt/format.h>

#include "bundler/files.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/mirror.hpp"
#include "bundler/read/templates.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

/// Adds the aggregates in `type`, at any depth, whose fields cannot all be referred to.
void find_unbindable(CXType type, std::set<std::string>& seen, std::vector<cursor>& into) {
  for (const cursor& declared : declarations_in(type)) {
    if (clang_Location_isInSystemHeader(declared.location()) != 0 ||
        !seen.insert(canonical_spelling(declared.type())).second) {
      continue;
    }
    std::vector<cursor> fields;
    clang_Type_visitFields(
        declared.type(),
        [](CXCursor field, CXClientData list) {
          static_cast<std::vector<cursor>*>(list)->emplace_back(field);
          return CXVisit_Continue;
        },
        &fields);
    bool bindable = true;
    for (const cursor& field : fields) {
      const bool anonymous =
          clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(field.type())) != 0;
      bindable = bindable && !anonymous && clang_Cursor_isBitField(field) == 0 &&
                 clang_Type_getAlignOf(field.type()) <= clang_Type_getAlignOf(declared.type());
      if (!anonymous) find_unbindable(field.type(), seen, into);
    }
    if (!bindable && clang_Cursor_isAnonymous(declared) == 0) into.push_back(declared);
  }
}

std::size_t count_undeduced(const cursor& generic) {
  std::size_t count = 0;
  for (const template_parameter& each : template_parameters_of(generic)) {
    const auto mentions = [&](const cursor& parameter) {
      return tokens_in(take(clang_getTypeSpelling(clang_getCursorType(parameter))))
          .contains(each.name);
    };
    if (each.is_invented() || std::ranges::any_of(parameters_of(generic), mentions)) break;
    ++count;
  }
  return count;
}

}  // namespace

std::set<std::string> unbindable_types(unit& parsed, CXType type) {
  std::set<std::string> seen;
  std::vector<cursor> found;
  find_unbindable(type, seen, found);
  std::set<std::string> names;
  for (const cursor& each : found) {
    const bool is_private = clang_getCXXAccessSpecifier(each) > CX_CXXPublic;
    if (!is_private && !is_source_file(parsed.locate(each.location()).where.file)) {
      names.insert(canonical_spelling(each.type()));
    }
  }
  return names;
}

void read_helper(unit& parsed, header_map& headers, const marked_function& marked, helper& into,
                 diagnostics& found) {
  const cursor& declared = marked.declarations.back();
  if (into.declared.from_header) {
    into.includes.insert(parsed.locate(declared.location()).where.file);
    into.undeduced = count_undeduced(declared);
    return;
  }
  const bool deduced = std::ranges::any_of(marked.declarations, [](const cursor& each) {
    return clang_getCursorResultType(each).kind == CXType_Auto;
  });
  try {
    mirror copies(parsed, headers, into.includes);
    copies.copy_type(declared.type());
    into.mirrored = copies.text();
    if (deduced && !into.declared.is_defined) throw cannot_copy{declared};
  } catch (const cannot_copy& failure) {
    into.obstacle =
        fmt::format("it needs '{}', which only a source file defines; move that to a header",
                    failure.culprit.name());
    into.includes.clear();
    into.mirrored.clear();
    found.add({into.declared.where,
               severity::note,
               fmt::format("'{}' cannot be used: {}", into.declared.name, into.obstacle),
               {{parsed.locate(failure.culprit.location()).where, "defined here"}}});
    return;
  }
  // Compilers do not all give a function with a deduced result the same symbol.
  into.is_weak = into.serves != purpose::strategy && (!into.declared.is_defined || deduced);

  if (into.is_weak || deduced || !into.mirrored.empty())
    into.symbol = take(clang_Cursor_getMangling(declared));
}

}  // namespace ec::bundler
