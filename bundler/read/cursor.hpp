// A thin C++ face on libclang's cursors and types.
#pragma once

#include <clang-c/Index.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ec::bundler {

/// Copies and frees.
std::string take(CXString text);

/// Canonical, and so the same in every file.
std::string canonical_spelling(CXType type);

/// Whether it depends on a template parameter.
bool is_dependent(CXType type);

/// What clauses in C have in place of "ec::", and is as long. Enumerations stand in for our classes
/// there. A cursor gives the names that C++ has.
inline constexpr std::string_view c_prefix = "ec__";

using constant_value = std::variant<std::uint64_t, double>;

class cursor {
 public:
  cursor(CXCursor raw = clang_getNullCursor()) : raw_(raw) {}
  operator CXCursor() const { return raw_; }

  [[nodiscard]] CXCursorKind kind() const { return raw_.kind; }
  [[nodiscard]] bool is(CXCursorKind wanted) const { return raw_.kind == wanted; }
  [[nodiscard]] bool valid() const { return clang_isInvalid(raw_.kind) == 0; }
  [[nodiscard]] std::string name() const { return take(clang_getCursorSpelling(raw_)); }
  [[nodiscard]] std::string usr() const { return take(clang_getCursorUSR(raw_)); }
  [[nodiscard]] CXType type() const { return clang_getCanonicalType(clang_getCursorType(raw_)); }
  [[nodiscard]] CXSourceLocation location() const { return clang_getCursorLocation(raw_); }
  [[nodiscard]] cursor referenced() const { return clang_getCursorReferenced(raw_); }
  [[nodiscard]] cursor first_declaration() const { return clang_getCanonicalCursor(raw_); }

  [[nodiscard]] bool is_class() const;
  /// For libclang's questions about template arguments, which it answers of no member function.
  [[nodiscard]] CXCursor with_template_arguments() const;
  /// What it was instantiated from, as the user wrote that; or itself.
  [[nodiscard]] cursor pattern() const;
  /// What a name refers to: several for a call that a template has left open, and none if this is
  /// no name.
  [[nodiscard]] std::vector<cursor> meanings() const;
  /// A declaration with no body, attribute or default argument of a function.
  [[nodiscard]] std::string printed_head() const;
  /// "kernel<int, 4>". libclang gives the arguments of a specialisation only in its printed form.
  [[nodiscard]] std::string name_with_arguments() const;

  /// The enclosing namespace, class or function; `extern "C"` blocks do not count.
  [[nodiscard]] cursor parent() const;
  /// Without inline and unnamed namespaces.
  [[nodiscard]] std::string qualified_name() const;
  /// The qualified name of an expression's class, or empty.
  [[nodiscard]] std::string class_name() const;

  [[nodiscard]] std::vector<cursor> children() const;
  /// This and all below it, parents first.
  [[nodiscard]] std::vector<cursor> subtree() const;
  /// Of a call, default arguments included; or the parameters of a function.
  [[nodiscard]] std::vector<cursor> arguments() const;

  /// Byte offsets in its file.
  [[nodiscard]] unsigned begin() const;
  [[nodiscard]] unsigned end() const;

  /// The only operand of parentheses or of a node that the compiler added, if this is one.
  [[nodiscard]] std::optional<cursor> transparent_operand() const;
  /// Without such nodes.
  [[nodiscard]] cursor stripped() const;

  /// The value of a constant of arithmetic type. Signed values are sign-extended.
  [[nodiscard]] std::optional<constant_value> evaluate() const;

  friend bool operator==(const cursor& a, const cursor& b) { return clang_equalCursors(a, b) != 0; }

 private:
  CXCursor raw_;
};

/// The classes and enumerations that a type is spelled with.
std::vector<cursor> declarations_in(CXType type);

}  // namespace ec::bundler
