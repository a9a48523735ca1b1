// The small functions that hold the user's expressions: clauses, measures, and calls of variants.
// Those of a member bundle's own class go inside its definition: see <ec/detail/members.hpp>.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

struct part {
  /// Unique within its bundle.
  std::string key;
  place where;
  /// Whose parameters it has, and whose class it sees. May be null.
  const function* owner;
  std::string result;
  /// "const int& n", and "(n)" to pass those on.
  std::string parameters;
  std::string arguments;
  std::vector<std::string> declarations;
  std::string statement;
  std::string attribute{};
};

part clause_part(const bundle& of, const variant& each, std::size_t index);
part measure_part(const bundle& of, const measure& given);
part identity_part(const bundle& of);

/// Calls a variant that is a description, a clone or a member. For a clone of a free function,
/// `body` names that.
part run_part(const bundle& of, const variant& each, const std::string& body);

/// A call of a member, whose object is `object_name`, as `arguments` has them.
std::string member_call(const variant& each, const std::string& template_arguments,
                        const std::string& arguments);

/// What a clone has before its result.
std::string clone_attribute(const variant& each);

/// Defines it under this name, at namespace scope.
void write_part(const bundle& of, const part& each, const std::string& name, writer& out);

/// The tag of a member bundle's hatch.
std::string hatch_tag(const bundle& of);

/// Within the definition of a member bundle: the class that has its parts, which opens the hatch.
void write_inside(const bundle& of, writer& out);

}  // namespace ec::bundler
