// Writing pieces of C++. The probes that check a clause and the generated code that runs it are
// both built from these, so what was checked is what runs.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "bundler/model.hpp"
#include "bundler/read/tokens.hpp"

namespace ec::bundler {

/// Whether a name can simply follow this type. It cannot follow `void (*)(int)`.
bool is_plain_type(std::string_view type);

/// `type`, wrapped if need be so that a name can follow it.
std::string type_specifier(const std::string& type);

/// A declaration as C and C++ both write it: "void (*name)(int)", "float name[8]".
std::string declarator(std::string type, std::string_view name);

/// Its words and other tokens.
std::set<std::string, std::less<>> tokens_in(std::string_view code);

/// Whether a name after this would be that of a member: it ends in ".", "->" or "::".
bool ends_in_qualifier(std::string_view code);

using renaming = std::map<std::string, std::string, std::less<>>;

/// The names of members, and words inside literals, stay as they are.
std::string renamed(std::string_view code, const renaming& words);

/// What the code of a member's clause calls its object, and its class.
inline constexpr std::string_view object_name = "ec_self";
inline constexpr std::string_view class_name = "ec_class";

/// Such code as the user wrote it.
std::string as_written(std::string code);

/// "float(int, float)", with `name` between the two parts.
std::string function_type(const function& declared, std::string_view name = {});

/// The parameters as a clause sees them; agrees with `ec::detail::observed`.
std::string observed_parameters(const function& declared);

/// "namespace a { inline namespace b {\n" and its closing braces; nothing for the global namespace.
std::string open_namespaces(std::span<const namespace_name> namespaces);
std::string close_namespaces(std::span<const namespace_name> namespaces);

/// `code` in namespaces that have the given names, and see what the real ones declare, but lie
/// inside the current one.
std::string in_mirror(std::span<const namespace_name> namespaces, const std::string& code);

/// "::a::b::"
std::string absolute_prefix(std::span<const namespace_name> namespaces);

std::string string_literal(std::string_view text);

/// `text` on one line, safe to follow "//".
std::string comment_text(std::string_view text);

/// An expression that calls the description with its parameters.
std::string description_call(const function& declared);

}  // namespace ec::bundler
