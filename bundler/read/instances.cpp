#include "bundler/read/instances.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "bundler/generic.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/heads.hpp"
#include "bundler/read/templates.hpp"
#include "bundler/read/tokens.hpp"

namespace ec::bundler {
namespace {

std::string in_full(const std::string& item, const function& generic) {
  if (!generic.is_member()) return item;
  const std::string bare = detail::without_arguments(item);
  if (bare == generic.name) return generic.member.type + "::" + item;
  return bare.ends_with("::" + generic.name) ? item : item + "::" + generic.name;
}

bool is_instance_of(const cursor& named, const std::string& pattern) {
  return (named.is(CXCursor_FunctionDecl) || named.is(CXCursor_CXXMethod)) &&
         named.usr() != pattern && named.pattern().usr() == pattern;
}

std::string condition_for(const function& instance, const function& generic) {
  std::vector<std::string> terms;
  const auto same = [&](std::string_view a, std::string_view b) {
    terms.push_back(fmt::format("::std::is_same_v<{}, {}>", a, b));
  };
  if (!instance.member.template_parameters.empty()) same(class_name, instance.member.type);
  for (const template_parameter& each : instance.template_parameters) {
    if (each.is_invented()) continue;
    each.is == template_parameter::form::type
        ? same(each.name, each.value)
        : terms.push_back(fmt::format("{} == {}", each.name, each.value));
  }
  if (std::ranges::any_of(instance.template_parameters, &template_parameter::is_invented)) {
    for (std::size_t i = 0; i < generic.parameters.size(); ++i)
      same("decltype(" + generic.parameters[i].name + ")", instance.parameters[i].type);
  }
  return fmt::format("{}", fmt::join(terms, " && "));
}

}  // namespace

std::vector<instance_name> instance_names(const marked_function& marked, const function& generic) {
  std::vector<instance_name> names;
  for (const annotation& used : marked.annotations) {
    if (used.macro != "EC_INSTANCES") continue;
    for (const std::string_view item : items_in(used.text)) {
      names.push_back({&used, static_cast<std::size_t>(item.data() - used.text.data()),
                       std::string(item), in_full(std::string(item), generic)});
    }
  }
  return names;
}

std::string instance_probes(const std::string& stem, const instance_name& named,
                            const cursor& pattern, const function& generic) {
  std::string code = fmt::format("auto {}_0 = &{};\n", stem, named.whole);
  if (generic.is_member()) {
    // Left unresolved, a name shows all its overloads.
    code += fmt::format("template <class U> void {}_1(U u) {{ u(&{}); }}\n", stem, named.whole);
  } else if (const auto arguments = named.whole.find('<'); arguments != std::string::npos) {
    std::vector<std::string> parameters;
    for (const parameter& each : generic.parameters)
      parameters.push_back(declarator(each.spelled, each.name));
    code += fmt::format("{0}using {1}_type = auto (*)({2}) -> {3};\n{1}_type{4} {1}_1 = &{5};\n",
                        template_head(pattern, generic), stem, fmt::join(parameters, ", "),
                        generic.spelled_result, named.whole.substr(arguments), named.whole);
  }
  return open_namespaces(generic.namespaces) + code + close_namespaces(generic.namespaces);
}

std::optional<cursor> instance_found(const std::map<std::string, cursor>& probes,
                                     const std::string& stem, const cursor& pattern) {
  for (const char* attempt : {"_0", "_1"}) {
    const auto probe = probes.find(stem + attempt);
    if (probe == probes.end() || clang_isInvalidDeclaration(probe->second) != 0) continue;
    for (const cursor& node : probe->second.subtree()) {
      for (const cursor& named : node.meanings()) {
        if (is_instance_of(named, pattern.usr())) return named;
      }
    }
  }
  return std::nullopt;
}

std::optional<bundle> make_instance(const bundle& generic, const cursor& instance,
                                    const instance_name& named, diagnostics& found) {
  bundle made = generic;
  instantiate(instance, role::bundle, made.declared);
  for (const template_parameter& each : made.declared.template_parameters) {
    if (!each.value.empty()) continue;
    found.error(named.source->locate(named.offset),
                fmt::format("in EC_INSTANCES: the argument for '{}' is neither one type nor an "
                            "integer; leave '{}' out, and call it through generate --header",
                            each.name, named.written));
    return std::nullopt;
  }
  made.declared.is_instance = true;
  made.declared.listed_as = named.whole;
  std::erase(made.declared.listed_as, ' ');
  if (!made.declared.template_parameters.empty())
    made.declared.arguments = instance.name_with_arguments().substr(made.declared.name.size());
  made.around.declarations = bindings_of(made.declared);
  made.condition = condition_for(made.declared, generic.declared);
  return made;
}

void check_uses(unit& parsed, const std::string& source, const std::set<std::string>& patterns,
                const std::set<std::string>& listed, diagnostics& found) {
  for (const cursor& top : parsed.root().children()) {
    if (parsed.locate(top.location()).where.file != source) continue;
    for (const cursor& node : top.subtree()) {
      if (!node.is(CXCursor_DeclRefExpr) && !node.is(CXCursor_MemberRefExpr)) continue;
      const cursor named = node.referenced();
      const std::string pattern = named.pattern().usr();
      if (!patterns.contains(pattern) || !is_instance_of(named, pattern) ||
          listed.contains(named.usr()))
        continue;
      const cursor owner = named.parent();
      found.error(
          parsed.locate(node.location()).where,
          fmt::format(
              "nothing defines '{}{}'; add it to the bundle's EC_INSTANCES, or include here "
              "the header that generate --header writes",
              owner.is_class() ? canonical_spelling(owner.type()) + "::" : "",
              named.name_with_arguments()),
          {{parsed.locate(named.pattern().location()).where, "the bundle is here"}});
    }
  }
}

}  // namespace ec::bundler
