#include "bundler/standalone/section.hpp"

#include <fmt/format.h>

#include "bundler/standalone/expressions.hpp"

namespace ec::bundler {
namespace {

constexpr std::string_view advice = "a standalone file has input and CPU clauses alone";

void check(const variant& each, diagnostics& found) {
  const function& declared = each.declared;
  const auto refuse = [&](std::string_view what) {
    found.error(declared.where, fmt::format("{} '{}' {}, which takes the full runtime; {}",
                                            each.noun(), declared.name, what, advice));
  };
  if (each.is_description)
    return refuse(each.is_generator ? "is an EC_GENERATOR" : "is an EC_MAPREDUCE");
  bool is_refused = false;
  for (const clause& part : each.clauses) {
    if (part.kind != clause_class::resource && !needs_runtime(part, each.around)) continue;
    found.error(part.where,
                fmt::format("the clause '{}' of variant '{}' takes the full runtime; {}", part.text,
                            declared.name, advice));
    is_refused = true;
  }
  if (is_refused) return;
  if (each.may_decline) refuse("has EC_MAY_DECLINE");
  if (declared.takes_context) refuse("takes an ec::context");
}

template <class Entity>
const Entity* namesake(const std::vector<Entity>& all, const Entity& wanted) {
  const auto found = std::ranges::find_if(all, [&](const Entity& each) {
    // A type such as int64_t is not the same everywhere.
    return each.declared.qualified_name() == wanted.declared.qualified_name() &&
           std::ranges::equal(each.declared.parameters, wanted.declared.parameters, {},
                              &parameter::spelled, &parameter::spelled);
  });
  return found != all.end() ? &*found : nullptr;
}

}  // namespace

bool has_feature(section_family family, std::string_view name) {
  const detail::architecture own = detail::find_feature(name)->family;
  return family && (own == *family || own == detail::architecture::both);
}

std::optional<bool> decided(const formula& whole, section_family family) {
  const auto part = [&](std::size_t at) { return decided(whole.operands[at], family); };
  if (whole.type != scalar{}) return std::nullopt;
  switch (whole.op) {
    case operation::constant: return whole.integer != 0;
    case operation::cpu:
      return has_feature(family, whole.key) ? std::nullopt : std::optional(false);
    case operation::logical_not: {
      const std::optional<bool> operand = part(0);
      return operand ? std::optional(!*operand) : std::nullopt;
    }
    case operation::logical_and:
    case operation::logical_or: {
      const bool settles = whole.op == operation::logical_or;
      const std::optional<bool> left = part(0);
      const std::optional<bool> right = part(1);
      if (left == settles || right == settles) return settles;
      return left ? right : std::nullopt;
    }
    default: return std::nullopt;
  }
}

bool can_run(const variant& each, section_family family) {
  return std::ranges::none_of(
      each.clauses, [&](const clause& part) { return decided(part.as_formula, family) == false; });
}

void check_standalone(const std::vector<bundle>& ranked, bool is_c, diagnostics& found) {
  for (const bundle& each : ranked) {
    if (each.declared.is_instance && !each.strategy) continue;
    const auto check_linkage = [&](const function& declared) {
      if (!is_c || declared.c_linkage) return;
      found.error(declared.where,
                  fmt::format("'{}' has C++ linkage, and the output is C; declare it "
                              "extern \"C\", or write to a .cpp file",
                              declared.name));
    };
    check_linkage(each.declared);
    for (const variant& one : each.variants) check(one, found), check_linkage(one.declared);
    if (each.strategy) {
      found.error(each.strategy->declared.where,
                  fmt::format("'{}' is an EC_STRATEGY, which takes the full runtime; {}",
                              each.strategy->declared.name, advice));
    }
    if (each.last_resort() == nullptr) {
      found.error(
          each.declared.where,
          fmt::format("bundle '{}' is standalone, so it cannot throw ec::no_variant; add an "
                      "unconditional variant",
                      each.declared.name));
    }
  }
}

section section_of(section_family family, std::vector<bundle> ranked) {
  for (bundle& each : ranked)
    std::erase_if(each.variants, [&](const variant& one) { return !can_run(one, family); });
  return {family, std::move(ranked)};
}

std::optional<section> portable_section(const std::vector<section>& named) {
  section common = section_of(std::nullopt, named.front().bundles);
  for (const section& other : named) {
    std::erase_if(common.bundles,
                  [&](const bundle& each) { return namesake(other.bundles, each) == nullptr; });
    for (bundle& each : common.bundles) {
      const bundle& theirs = *namesake(other.bundles, each);
      std::erase_if(each.variants,
                    [&](const variant& one) { return namesake(theirs.variants, one) == nullptr; });
      if (each.last_resort() == nullptr) return std::nullopt;
    }
  }
  return common;
}

}  // namespace ec::bundler
