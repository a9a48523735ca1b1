#include "bundler/read/cursor.hpp"

#include <algorithm>

#include "bundler/read/tokens.hpp"

namespace ec::bundler {
namespace {

unsigned offset_of(CXSourceLocation location) {
  unsigned offset = 0;
  clang_getExpansionLocation(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

template <CXChildVisitResult Next>
void collect(CXCursor from, std::vector<cursor>& into) {
  const auto visit = [](CXCursor child, CXCursor /*parent*/, CXClientData list) {
    static_cast<std::vector<cursor>*>(list)->emplace_back(child);
    return Next;
  };
  clang_visitChildren(from, visit, &into);
}

}  // namespace

std::string take(CXString text) {
  const char* characters = clang_getCString(text);
  std::string copy = characters != nullptr ? characters : "";
  clang_disposeString(text);
  return copy;
}

std::string canonical_spelling(CXType type) {
  return take(clang_getTypeSpelling(clang_getCanonicalType(type)));
}

std::vector<cursor> declarations_in(CXType type) {
  type = clang_getCanonicalType(type);
  std::vector<CXType> parts{clang_getPointeeType(type), clang_getArrayElementType(type),
                            clang_getResultType(type)};
  for (int i = 0; i < clang_getNumArgTypes(type); ++i) {
    parts.push_back(clang_getArgType(type, static_cast<unsigned>(i)));
  }
  for (int i = 0; i < clang_Type_getNumTemplateArguments(type); ++i) {
    parts.push_back(clang_Type_getTemplateArgumentAsType(type, static_cast<unsigned>(i)));
  }
  std::vector<cursor> found;
  if (type.kind == CXType_Record || type.kind == CXType_Enum) {
    found.emplace_back(clang_getTypeDeclaration(type));
  }
  for (const CXType& part : parts) {
    if (part.kind != CXType_Invalid)
      std::ranges::copy(declarations_in(part), std::back_inserter(found));
  }
  return found;
}

bool is_dependent(CXType type) {
  if (type.kind == CXType_Dependent) return true;
  // libclang crashes on the size of a placeholder, such as "<bound member function type>".
  const bool is_placeholder = (type.kind == CXType_Unexposed || type.kind == CXType_Overload) &&
                              take(clang_getTypeSpelling(type)).starts_with('<');
  return type.kind != CXType_Invalid && !is_placeholder &&
         clang_Type_getSizeOf(type) == CXTypeLayoutError_Dependent;
}

bool cursor::is_class() const {
  return is(CXCursor_StructDecl) || is(CXCursor_ClassDecl) || is(CXCursor_UnionDecl) ||
         is(CXCursor_ClassTemplate) || is(CXCursor_ClassTemplatePartialSpecialization);
}

CXCursor cursor::with_template_arguments() const {
  CXCursor same = raw_;
  if (is(CXCursor_CXXMethod)) same.kind = CXCursor_FunctionDecl;
  return same;
}

cursor cursor::pattern() const {
  const cursor from = clang_getSpecializedCursorTemplate(raw_);
  return from.valid() && from != *this ? from.pattern() : *this;
}

std::vector<cursor> cursor::meanings() const {
  std::vector<cursor> all;
  if (is(CXCursor_OverloadedDeclRef)) {
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(raw_); ++i)
      all.emplace_back(clang_getOverloadedDecl(raw_, i));
  } else if (clang_isDeclaration(kind()) == 0 && clang_isDeclaration(referenced().kind()) != 0) {
    all.push_back(referenced());
  }
  return all;
}

std::string cursor::printed_head() const {
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(raw_);
  for (const auto property : {CXPrintingPolicy_TerseOutput, CXPrintingPolicy_PolishForDeclaration,
                              CXPrintingPolicy_SuppressInitializers})
    clang_PrintingPolicy_setProperty(policy, property, 1);
  std::string printed = take(clang_getCursorPrettyPrinted(raw_, policy));
  clang_PrintingPolicy_dispose(policy);
  return printed;
}

std::string cursor::name_with_arguments() const {
  if (clang_Cursor_getNumTemplateArguments(with_template_arguments()) <= 0) return name();
  const std::string printed = printed_head();
  const std::size_t begin = printed.find(name() + "<");
  if (begin == std::string::npos) return name();
  return printed.substr(begin, end_of_group(printed, begin + name().size()) - begin);
}

cursor cursor::parent() const {
  cursor above = clang_getCursorSemanticParent(raw_);
  while (above.is(CXCursor_LinkageSpec)) above = clang_getCursorSemanticParent(above);
  return above;
}

std::string cursor::qualified_name() const {
  std::string qualified = name();
  if (qualified.starts_with(c_prefix)) return qualified.replace(0, c_prefix.size(), "ec::");
  for (cursor at = parent(); at.valid() && !at.is(CXCursor_TranslationUnit); at = at.parent()) {
    if (clang_Cursor_isInlineNamespace(at) == 0 && clang_Cursor_isAnonymous(at) == 0) {
      qualified.insert(0, at.name() + "::");
    }
  }
  return qualified;
}

std::string cursor::class_name() const {
  const CXType own = type();
  const cursor declared = clang_getTypeDeclaration(own);
  const bool stands_in = own.kind == CXType_Enum && declared.name().starts_with(c_prefix);
  return own.kind == CXType_Record || stands_in ? declared.qualified_name() : "";
}

std::vector<cursor> cursor::children() const {
  std::vector<cursor> list;
  collect<CXChildVisit_Continue>(raw_, list);
  return list;
}

std::vector<cursor> cursor::subtree() const {
  std::vector<cursor> list{*this};
  collect<CXChildVisit_Recurse>(raw_, list);
  return list;
}

std::vector<cursor> cursor::arguments() const {
  std::vector<cursor> list;
  for (int i = 0; i < clang_Cursor_getNumArguments(raw_); ++i) {
    list.emplace_back(clang_Cursor_getArgument(raw_, static_cast<unsigned>(i)));
  }
  return list;
}

unsigned cursor::begin() const {
  return offset_of(clang_getRangeStart(clang_getCursorExtent(raw_)));
}

unsigned cursor::end() const { return offset_of(clang_getRangeEnd(clang_getCursorExtent(raw_))); }

std::optional<cursor> cursor::transparent_operand() const {
  if (!is(CXCursor_ParenExpr) && !is(CXCursor_UnexposedExpr)) return std::nullopt;
  const auto below = children();
  if (below.size() != 1) return std::nullopt;
  // With an operator kind, it is C++20's rewriting of `a != b` as `!(a == b)`, or the like.
  const bool added = is(CXCursor_ParenExpr) ||
                     clang_getCursorBinaryOperatorKind(raw_) != CXBinaryOperator_Invalid ||
                     (below.front().begin() == begin() && below.front().end() == end());
  return added ? std::optional(below.front()) : std::nullopt;
}

cursor cursor::stripped() const {
  cursor at = *this;
  while (const auto operand = at.transparent_operand()) at = *operand;
  return at;
}

std::optional<constant_value> cursor::evaluate() const {
  if (clang_isExpression(kind()) == 0) return std::nullopt;
  const CXType own = type();
  const bool integral =
      own.kind == CXType_Enum || (own.kind >= CXType_Bool && own.kind <= CXType_LongLong);
  if (!(integral || own.kind == CXType_Float || own.kind == CXType_Double) ||
      clang_Type_getSizeOf(own) > 8) {
    return std::nullopt;
  }
  CXEvalResult result = clang_Cursor_Evaluate(raw_);
  if (result == nullptr) return std::nullopt;
  std::optional<constant_value> value;
  if (clang_EvalResult_getKind(result) == CXEval_Int) {
    value = static_cast<std::uint64_t>(clang_EvalResult_getAsLongLong(result));
  } else if (clang_EvalResult_getKind(result) == CXEval_Float) {
    value = clang_EvalResult_getAsDouble(result);
  }
  clang_EvalResult_dispose(result);
  return value;
}

}  // namespace ec::bundler
