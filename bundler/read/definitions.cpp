#include "bundler/read/definitions.hpp"

#include "base/hash.hpp"
#include "bundler/installation.hpp"

namespace ec::bundler {
namespace {

/// Of those that shape the machine code. A library and a program of the same sources agree.
detail::fingerprint hash_of_flags(const compile_flags& given) {
  constexpr std::array idle{"-fPI", "-fpi", "-fvisibility", "-fcolor",
                            "-fno-semantic-interposition"};
  std::string level = "-O0";
  std::set<std::string> shaping;
  for (const std::string& flag : given.flags) {
    if (flag.starts_with("-O")) level = flag;
    if ((flag.starts_with("-f") || flag.starts_with("-m")) &&
        flag.find("-prefix-map") == std::string::npos &&
        std::ranges::none_of(idle, [&](const char* prefix) { return flag.starts_with(prefix); })) {
      shaping.insert(flag);
    }
  }
  detail::hasher hash;
  for (const std::string& flag : shaping) hash.add(flag);
  return hash.add(level).value();
}

void hash_tokens(CXTranslationUnit raw, const cursor& defined, detail::hasher& hash) {
  CXToken* tokens = nullptr;
  unsigned count = 0;
  // From its name, since an extent that starts in a macro starts where that is defined.
  const CXSourceLocation end = clang_getRangeEnd(clang_getCursorExtent(defined));
  const auto expanded = [&](CXSourceLocation location) {
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &file, nullptr, nullptr, &offset);
    return clang_getLocationForOffset(raw, file, offset);
  };
  clang_tokenize(raw, clang_getRange(expanded(defined.location()), expanded(end)), &tokens, &count);
  for (const CXToken& token : std::span(tokens, count)) {
    if (clang_getTokenKind(token) != CXToken_Comment)
      hash.add(take(clang_getTokenSpelling(raw, token)));
  }
  clang_disposeTokens(raw, tokens, count);
}

/// What the tokens do not show: the code that macros expand to.
void hash_node(const cursor& node, detail::hasher& hash) {
  hash.add(node.kind());
  switch (node.kind()) {
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: hash.add(clang_getCursorBinaryOperatorKind(node)); break;
    case CXCursor_UnaryOperator: hash.add(clang_getCursorUnaryOperatorKind(node)); break;
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr: hash.add(node.name()); break;
    case CXCursor_VarDecl:
    case CXCursor_FieldDecl: hash.add(node.type().kind); break;
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CXXBoolLiteralExpr:
      if (const auto value = node.evaluate()) std::visit([&](auto v) { hash.add(v); }, *value);
      break;
    case CXCursor_StringLiteral:  // But not __FILE__, which depends on where the build is.
      if (const std::string text = node.name(); !text.ends_with("pp\"") && !text.ends_with(".c\""))
        hash.add(text);
      break;
    default: break;
  }
}

bool is_function(const cursor& declared) {
  switch (declared.kind()) {
    case CXCursor_FunctionDecl:
    case CXCursor_FunctionTemplate:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_Destructor:
    case CXCursor_ConversionFunction: return true;
    default: return false;
  }
}

}  // namespace

definition_reader::definition_reader(unit& parsed, const compile_flags& flags,
                                     const std::set<std::string>& given, definition_map& into)
    : parsed_(parsed),
      given_(given),
      into_(into),
      flags_(hash_of_flags(flags)),
      own_headers_(fs::weakly_canonical(own_headers() / "ec").string() + "/") {}

bool definition_reader::is_users(const cursor& declared) {
  const CXSourceLocation location = declared.location();
  CXFile file = nullptr;
  clang_getExpansionLocation(location, &file, nullptr, nullptr, nullptr);
  const std::string& path = parsed_.path_of(file);
  return given_.contains(path) || (!path.empty() && !path.starts_with(own_headers_) &&
                                   clang_Location_isInSystemHeader(location) == 0);
}

void definition_reader::note(const cursor& declared, std::set<std::string>& uses) {
  if (clang_isDeclaration(declared.kind()) == 0 || declared.is(CXCursor_Namespace) ||
      declared.is(CXCursor_ParmDecl) || !is_users(declared) || is_function(declared.parent())) {
    return;
  }
  // A template stands for all that is made from it.
  const cursor written =
      (declared.is(CXCursor_EnumConstantDecl) ? declared.parent() : declared).pattern();
  std::string key = written.usr();
  const cursor defined = clang_getCursorDefinition(written);
  if (seen_.insert(key).second && defined.valid()) pending_.emplace_back(key, defined);
  uses.insert(std::move(key));
}

void definition_reader::note_names(const cursor& node, std::set<std::string>& uses) {
  if (node.is(CXCursor_OverloadedDeclRef)) {
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(node); ++i) {
      note(clang_getOverloadedDecl(node, i), uses);
    }
  } else if (clang_isReference(node.kind()) != 0 || node.is(CXCursor_DeclRefExpr) ||
             node.is(CXCursor_MemberRefExpr) || node.is(CXCursor_CallExpr)) {
    note(node.referenced(), uses);
  }
}

void definition_reader::hash_pending() {
  while (!pending_.empty()) {
    const auto [key, defined] = std::move(pending_.back());
    pending_.pop_back();
    definition& read = into_[key];
    detail::hasher hash;
    hash_tokens(parsed_.raw(), defined, hash);
    for (const cursor& node : defined.subtree()) {
      hash_node(node, hash);
      note_names(node, read.uses);
    }
    read.code = hash.add(flags_).value();
  }
}

void definition_reader::add_functions(const cursor& scope) {
  std::set<std::string> unused;
  for (const cursor& declared : scope.children()) {
    if (declared.is(CXCursor_Namespace) || declared.is(CXCursor_LinkageSpec) ||
        declared.is_class()) {
      if (is_users(declared)) add_functions(declared);
    } else if ((is_function(declared) || declared.is(CXCursor_VarDecl)) && is_users(declared) &&
               given_.contains(parsed_.locate(declared.location()).where.file)) {
      note(declared, unused);
    }
  }
}

void definition_reader::add_given() {
  add_functions(parsed_.root());
  hash_pending();
}

std::set<std::string> definition_reader::named_in(const cursor& expression) {
  std::set<std::string> uses;
  for (const cursor& node : expression.subtree()) note_names(node, uses);
  hash_pending();
  return uses;
}

}  // namespace ec::bundler
