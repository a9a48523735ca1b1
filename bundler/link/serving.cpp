#include "bundler/link/serving.hpp"

#include <fmt/format.h>

#include "bundler/generic.hpp"

namespace ec::bundler {
namespace {

/// `kernel<4>` is for `bundle<4>` alone, if only their arguments tell the instances apart.
bool is_for_other_arguments(const function& offered, const bundle& named) {
  return named.needs_arguments && !offered.symbol.empty() && !offered.is_template &&
         (named.declared.is_generic ||
          offered.name.find(named.declared.arguments) == std::string::npos);
}

bool serves_exactly(const variant& each, const bundle& named) {
  const function& offered = each.declared;
  const function& wanted = named.declared;
  if (offered.is_generic || wanted.is_generic || offered.signature() != wanted.signature())
    return false;
  if (offered.is_template) return each.instance == (wanted.is_instance ? wanted.id() : "");
  return !is_for_other_arguments(offered, named);
}

/// The compiler decides for each instance.
bool may_serve(const variant& each, const bundle& named) {
  const function& offered = each.declared;
  const function& wanted = named.declared;
  if (!wanted.is_generic || !named.is_walked || each.is_description || !each.copied.empty() ||
      offered.parameters.size() != wanted.parameters.size())
    return false;
  if (offered.is_generic) {
    const bool is_alike = offered.member.usr == wanted.member.usr &&
                          offered.member.qualifiers() == wanted.member.qualifiers();
    return is_alike || offered.member.template_parameters.empty();
  }
  const auto could_be = [](const parameter& own, const parameter& theirs) {
    return theirs.is_dependent || own.type == theirs.type;
  };
  return !offered.is_template && !is_for_other_arguments(offered, named) &&
         std::ranges::equal(offered.parameters, wanted.parameters, could_be);
}

/// The generated header has the bundle's template parameters, and no others.
void check_names(const variant& each, const bundle& served, diagnostics& found) {
  const renaming known = bundles_names(each.declared, served.declared);
  for (const clause& part : each.clauses) {
    const auto tokens = tokens_in(part.code);
    for (const template_parameter& own : each.declared.template_parameters) {
      if (known.contains(own.name) || !tokens.contains(own.name)) continue;
      found.error(part.where,
                  fmt::format("the generated header cannot test this clause, since '{}' is none of "
                              "the bundle's template parameters; declare the variant with the "
                              "bundle's parameters, or say it with decltype or a constraint",
                              own.name),
                  {{served.declared.where, "the bundle is here"}});
    }
  }
}

}  // namespace

std::vector<bundle*> served_by(const variant& each, const std::vector<bundle*>& named) {
  std::vector<bundle*> served;
  std::ranges::copy_if(named, std::back_inserter(served),
                       [&](const bundle* one) { return serves_exactly(each, *one); });
  // As in C++, an overload goes before a template.
  if (std::ranges::all_of(served, [](const bundle* one) { return one->declared.is_instance; })) {
    std::ranges::copy_if(named, std::back_inserter(served),
                         [&](const bundle* one) { return may_serve(each, *one); });
  }
  return served;
}

void check_serving(const variant& each, const bundle& served, diagnostics& found) {
  const function& declared = each.declared;
  const auto refuse = [&](std::string_view why) {
    found.error(declared.where, fmt::format("variant '{}' {}", each.written_name(), why));
  };
  if (!declared.member.is_public &&
      (served.is_extension || declared.member.usr != served.declared.member.usr)) {
    refuse(served.is_extension ? "is private, which an extension's cannot be; make it public"
                               : "is private, in another class than its bundle; make it public");
  }
  if (!each.target.empty() && !declared.from_header && each.copied.empty()) {
    refuse(declared.is_member() ? "has EC_TARGETS, so its body must be seen with its class; define "
                                  "it in the header"
           : declared.is_c ? "has EC_TARGETS, so its body must be seen; make it static inline, "
                             "in a header"
                           : "has EC_TARGETS, but ecbundle has not seen its body; give it the "
                             "file that defines it");
  }
  if (declared.is_generic) check_names(each, served, found);
}

}  // namespace ec::bundler
