#include "bundler/read/to_formula.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ec::bundler {
namespace {

using family = scalar::family;

constexpr scalar boolean{};
constexpr scalar size_type{family::unsigned_int, 64};
constexpr scalar text_type{family::text, 32};

std::optional<scalar> scalar_of(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Enum) {
    return scalar_of(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  }
  if (type.kind == CXType_Bool) return boolean;
  if (type.kind == CXType_Pointer || type.kind == CXType_NullPtr)
    return scalar{family::pointer, 64};
  const auto sized = [&](family kind) {
    return scalar{kind, static_cast<unsigned>(clang_Type_getSizeOf(type)) * 8};
  };
  if (type.kind >= CXType_Char_U && type.kind <= CXType_ULongLong)
    return sized(family::unsigned_int);
  if (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong) return sized(family::signed_int);
  if (type.kind == CXType_Float || type.kind == CXType_Double) return sized(family::floating);
  return std::nullopt;
}

std::optional<operation> binary_operation(const cursor& node) {
  switch (clang_getCursorBinaryOperatorKind(node)) {
    case CXBinaryOperator_LAnd: return operation::logical_and;
    case CXBinaryOperator_LOr: return operation::logical_or;
    case CXBinaryOperator_EQ: return operation::equal;
    case CXBinaryOperator_NE: return operation::not_equal;
    case CXBinaryOperator_LT: return operation::less;
    case CXBinaryOperator_LE: return operation::less_equal;
    case CXBinaryOperator_GT: return operation::greater;
    case CXBinaryOperator_GE: return operation::greater_equal;
    case CXBinaryOperator_Add: return operation::add;
    case CXBinaryOperator_Sub: return operation::subtract;
    case CXBinaryOperator_Mul: return operation::multiply;
    case CXBinaryOperator_Div: return operation::divide;
    case CXBinaryOperator_Rem: return operation::remainder;
    case CXBinaryOperator_Shl: return operation::shift_left;
    case CXBinaryOperator_Shr: return operation::shift_right;
    case CXBinaryOperator_And: return operation::bit_and;
    case CXBinaryOperator_Or: return operation::bit_or;
    case CXBinaryOperator_Xor: return operation::bit_xor;
    default: return std::nullopt;
  }
}

std::optional<operation> unary_operation(const cursor& node) {
  switch (clang_getCursorUnaryOperatorKind(node)) {
    case CXUnaryOperator_LNot: return operation::logical_not;
    case CXUnaryOperator_Minus: return operation::negate;
    case CXUnaryOperator_Not: return operation::complement;
    case CXUnaryOperator_Plus: return operation::convert;
    default: return std::nullopt;
  }
}

template <class... Operands>
formula apply(operation op, scalar type, Operands... operands) {
  formula made{.op = op, .type = type};
  (made.operands.push_back(std::move(operands)), ...);
  return made;
}

formula converted(formula value, scalar type) {
  // C makes an int of each condition.
  if (type == boolean && value.op == operation::convert && value.operands[0].type == boolean)
    return std::move(value.operands[0]);
  if (type == boolean && value.op == operation::constant && value.type.kind == family::signed_int)
    return {.op = operation::constant, .type = boolean, .integer = value.integer != 0 ? 1U : 0U};
  return value.type == type ? std::move(value) : apply(operation::convert, type, std::move(value));
}

formula constant(scalar type, const constant_value& value) {
  formula made{.op = operation::constant, .type = type};
  if (const auto* real = std::get_if<double>(&value)) made.real = *real;
  if (const auto* integer = std::get_if<std::uint64_t>(&value)) made.integer = *integer;
  return made;
}

bool is_fixed(const formula& value) {
  return value.op != operation::term && value.op != operation::cpu &&
         std::ranges::all_of(value.operands, is_fixed);
}

formula term(scalar type, std::string key, std::string text) {
  return {.op = operation::term, .type = type, .key = std::move(key), .text = std::move(text)};
}

/// `node` without the temporaries and constructor calls that convert it to a parameter's type.
cursor unconverted(const cursor& node) {
  const cursor inner = node.stripped();
  const auto arguments = inner.arguments();
  const bool converts = inner.is(CXCursor_CallExpr) && !arguments.empty() &&
                        inner.begin() == arguments.front().begin() &&
                        inner.end() == arguments.front().end();
  return converts ? unconverted(arguments.front()) : inner;
}

bool in_std(const cursor& call) { return call.referenced().qualified_name().starts_with("std::"); }

bool is_feature(const cursor& node) {
  return node.is(CXCursor_MemberRefExpr) && node.class_name() == "ec::cpu_feature" &&
         node.referenced().parent().qualified_name() == "ec::cpu_features";
}

bool is_logical(operation op) {
  return op == operation::logical_not || op == operation::logical_and ||
         op == operation::logical_or;
}

class translator {
 public:
  explicit translator(const probed_annotation& probed) : probed_(probed) {}

  /// `node` as a condition, whatever its type.
  formula truth(const cursor& node) {
    const cursor inner = node.stripped();
    if (is_need(inner)) return availability(inner);
    if (is_feature(inner)) return cpu_formula(inner.name());
    if (auto understood = is_dependent(inner.type()) ? in_template(inner) : std::nullopt)
      return *std::move(understood);
    if (auto scalar_value = value(node)) return converted(*std::move(scalar_value), boolean);
    return term(boolean, "bool " + key(inner), shown(inner));
  }

 private:
  /// Of a condition that has no type yet: logic, and comparisons with a constant. What is compared
  /// is taken for a size, or else a wide signed number.
  std::optional<formula> in_template(const cursor& node) {
    const std::vector<cursor> sides = node.children();
    if (unary_operation(node) == operation::logical_not)
      return apply(operation::logical_not, boolean, truth(sides.front()));
    const auto op = node.is(CXCursor_BinaryOperator) ? binary_operation(node) : std::nullopt;
    if (op && is_logical(*op)) return apply(*op, boolean, truth(sides[0]), truth(sides[1]));
    if (!op || *op < operation::equal || *op > operation::greater_equal) return std::nullopt;
    const bool is_reversed = sides[0].evaluate().has_value();
    const cursor subject = sides[is_reversed ? 1 : 0].stripped();
    const auto bound = sides[is_reversed ? 0 : 1].evaluate();
    if (!bound || !std::holds_alternative<std::uint64_t>(*bound)) return std::nullopt;
    formula unknown = term({family::signed_int, 64}, key(subject), shown(subject));
    if (const auto object = receiver_of(subject); object && unknown.text.ends_with(".size()"))
      unknown = term(size_type, "size " + key(*object), unknown.text);
    formula known = constant(unknown.type, *bound);
    return is_reversed ? apply(*op, boolean, std::move(known), std::move(unknown))
                       : apply(*op, boolean, std::move(unknown), std::move(known));
  }

  /// Nothing if `node` has a type that formulas lack.
  std::optional<formula> value(const cursor& node) {
    const auto type = scalar_of(node.type());
    if (!type) return std::nullopt;
    if (is_feature(node)) return converted(cpu_formula(node.name()), *type);
    if (const auto known = node.evaluate()) return constant(*type, *known);
    if (node.is(CXCursor_CXXNullPtrLiteralExpr)) return constant(*type, std::uint64_t{0});
    if (auto understood = structure(node, *type)) return understood;
    formula unknown = term(*type, key(node), shown(node));
    unknown.is_plain_read = probed_.parameter_index(node).has_value();
    if (node.type().kind == CXType_Enum) {
      for (const cursor& member : cursor(clang_getTypeDeclaration(node.type())).children()) {
        if (!member.is(CXCursor_EnumConstantDecl)) continue;
        unknown.enumerators.emplace_back(member.qualified_name(),
                                         clang_getEnumConstantDeclUnsignedValue(member));
      }
    }
    return unknown;
  }

  std::optional<formula> structure(const cursor& node, scalar type) {
    if (const auto operand = node.transparent_operand()) return conversion(*operand, type);
    switch (node.kind()) {
      case CXCursor_CStyleCastExpr:
      case CXCursor_CXXStaticCastExpr:
      case CXCursor_CXXFunctionalCastExpr: return conversion(node.children().back(), type);
      case CXCursor_CXXReinterpretCastExpr:
        if (node.children().back().type().kind != CXType_Pointer) return std::nullopt;
        return conversion(node.children().back(), type);
      case CXCursor_UnaryOperator: return operator_applied(unary_operation(node), node, type);
      case CXCursor_BinaryOperator: return operator_applied(binary_operation(node), node, type);
      case CXCursor_ConditionalOperator: return operator_applied(operation::choose, node, type);
      case CXCursor_CallExpr: return call(node, type);
      default: return std::nullopt;
    }
  }

  std::optional<formula> conversion(const cursor& operand, scalar type) {
    auto inner = value(operand);
    return inner ? std::optional(converted(*std::move(inner), type)) : std::nullopt;
  }

  std::optional<formula> operator_applied(std::optional<operation> op, const cursor& node,
                                          scalar type) {
    if (!op) return std::nullopt;
    const bool compares = *op >= operation::equal && *op <= operation::greater_equal;
    formula made{.op = *op, .type = compares || is_logical(*op) ? boolean : type};
    for (const cursor& child : node.children()) {
      auto operand = value(child);
      // Pointer arithmetic scales by a size, which formulas do not know.
      const bool scales = *op == operation::add || *op == operation::subtract;
      if (!operand || (scales && operand->type.kind == family::pointer)) return std::nullopt;
      const bool is_condition =
          is_logical(*op) || (*op == operation::choose && made.operands.empty());
      made.operands.push_back(is_condition ? converted(*std::move(operand), boolean)
                                           : *std::move(operand));
    }
    // Dividing by a variable is a circuit that takes the solver seconds, so that is left a term.
    const formula& last = made.operands.back();
    const bool divides = *op == operation::divide || *op == operation::remainder;
    if (divides && type.kind != family::floating && !is_fixed(last)) return std::nullopt;
    if (compares && last.type.kind == family::floating) made.text = shown(node);
    return converted(std::move(made), type);
  }

  /// The few library calls whose meaning is needed to see that common clauses leave no hole.
  std::optional<formula> call(const cursor& node, scalar type) {
    const std::string name = node.referenced().name();
    const auto arguments = node.arguments();
    if (name == "operator==" && arguments.size() == 2 && in_std(node)) {
      const bool literal_first = literal_in(arguments[0]).has_value();
      const auto literal = literal_in(arguments[literal_first ? 0 : 1]);
      if (literal) return text_equals(unconverted(arguments[literal_first ? 1 : 0]), *literal);
    }
    const auto object = receiver_of(node);
    if (!object) return std::nullopt;
    if (name == "operator bool") return truth(*object);
    if (!in_std(node) || !arguments.empty()) return std::nullopt;
    if (name == "empty" && object->referenced().qualified_name() == "ec::setting") {
      return text_equals(*object, "\"\"");
    }
    formula size = term(size_type, "size " + key(*object), shown(*object) + ".size()");
    if (object->type().kind == CXType_Pointer) {
      size.text = shown(*object) + "->size()";
    } else {
      size.is_plain_read = probed_.parameter_index(*object).has_value();
    }
    if (name == "size") return converted(std::move(size), type);
    if (name != "empty") return std::nullopt;
    return apply(operation::equal, boolean, std::move(size), constant(size_type, std::uint64_t{0}));
  }

  formula text_equals(const cursor& subject, const std::string& literal) {
    return apply(operation::equal, boolean, term(text_type, key(subject), shown(subject)),
                 formula{.op = operation::constant, .type = text_type, .key = literal});
  }

  formula at_least(const std::string& key, const std::string& text, formula amount) {
    return apply(operation::greater_equal, boolean, term(size_type, "free " + key, "free " + text),
                 std::move(amount));
  }

  formula availability(const cursor& need) {
    formula itself = term(boolean, key(need), shown(need));
    if (!need.is(CXCursor_CallExpr) || is_dependent(need.type())) return itself;
    // A refinement, such as `.sharing(...)`, implies what it refines.
    if (const auto base = receiver_of(need); base && is_need(*base)) {
      return apply(operation::logical_and, boolean, availability(*base), itself);
    }
    const std::string callee = need.referenced().qualified_name();
    const auto arguments = need.arguments();
    // C has no default arguments.
    const auto amount = [&](std::size_t at, std::uint64_t usual) {
      return at < arguments.size() ? conversion(arguments[at], size_type).value()
                                   : constant(size_type, usual);
    };
    if (callee == "ec::cores") {
      return apply(operation::logical_and, boolean, at_least("cores", "cores", amount(0, 0)),
                   apply(operation::less_equal, boolean, amount(0, 0), amount(1, UINT64_MAX)));
    }
    if (callee == "ec::resource")
      return at_least(key(unconverted(arguments[0])), shown(arguments[0]), amount(1, 1));
    // Any demand on a kind of device implies the bare one.
    formula bare = term(boolean, "any " + callee, callee + "()");
    const bool has_demands = std::ranges::any_of(
        arguments, [&](const cursor& argument) { return !probed_.text(argument).empty(); });
    return has_demands ? apply(operation::logical_and, boolean, std::move(bare), itself) : bare;
  }

  /// The same for equal expressions in different variants, however they name their parameters.
  std::string key(const cursor& written) {
    const cursor node = written.stripped();
    if (const auto index = probed_.parameter_index(node)) return fmt::format("${}", *index);
    if (node.is(CXCursor_NamespaceRef)) return {};
    if (is_dependent(node.type())) return shown(node);
    std::string type = canonical_spelling(node.type());
    if (node.is(CXCursor_TypeRef)) return type;
    if (const auto known = node.evaluate()) {
      return std::visit([&](auto number) { return fmt::format("{} {}", type, number); }, *known);
    }
    std::string text = fmt::format("{} {} {} {} {}", static_cast<int>(node.kind()), type,
                                   static_cast<int>(clang_getCursorBinaryOperatorKind(node)),
                                   static_cast<int>(clang_getCursorUnaryOperatorKind(node)),
                                   node.referenced().usr());
    const auto children = node.children();
    // The tree does not show all that these say.
    if (node.is(CXCursor_LambdaExpr) || node.is(CXCursor_UnexposedExpr) ||
        (children.empty() && !node.referenced().valid())) {
      text += probed_.text(node);
    }
    for (const cursor& child : children) {
      if (const std::string below = key(child); !below.empty()) text += "(" + below + ")";
    }
    return text;
  }

  std::string shown(const cursor& node) {
    std::vector<text_edit> marks;
    for (const cursor& part : node.subtree()) {
      if (const auto index = probed_.parameter_index(part)) {
        marks.push_back(
            {part.begin(), part.end(), {parameter_mark, static_cast<char>(*index + 1)}});
      }
    }
    return probed_.text(node, std::move(marks));
  }

  const probed_annotation& probed_;
};

}  // namespace

formula to_formula(const probed_annotation& probed, const cursor& clause) {
  return translator(probed).truth(clause);
}

std::string need_class(const cursor& expression) {
  if (clang_isExpression(expression.kind()) == 0) return "";
  std::string name = expression.class_name();
  // In a template, a call may have no type yet.
  if (expression.is(CXCursor_CallExpr) && is_dependent(expression.type())) {
    for (const cursor& part : expression.children().front().subtree()) {
      for (const cursor& callee : part.meanings()) {
        const cursor result = clang_getTypeDeclaration(clang_getResultType(callee.type()));
        if (name.empty() && result.valid()) name = result.qualified_name();
      }
    }
  }
  return name == "ec::cores_need" || name == "ec::counted_need" || name == "ec::device_need" ? name
                                                                                             : "";
}

bool is_need(const cursor& expression) { return !need_class(expression).empty(); }

std::optional<std::string> literal_in(const cursor& argument) {
  const cursor literal = unconverted(argument);
  return literal.is(CXCursor_StringLiteral) ? std::optional(literal.name()) : std::nullopt;
}

std::optional<cursor> receiver_of(const cursor& call) {
  const auto children = call.children();
  if (!call.is(CXCursor_CallExpr) || children.empty() ||
      !children.front().is(CXCursor_MemberRefExpr)) {
    return std::nullopt;
  }
  const auto object = children.front().children();
  return object.empty() ? std::nullopt : std::optional(object.front().stripped());
}

}  // namespace ec::bundler
