#include "bundler/link/helpers.hpp"

#include <fmt/format.h>

namespace ec::bundler {
namespace {

std::string bare(std::string type) {
  if (!type.ends_with('&')) return type;
  type.erase(type.find_last_not_of("& ") + 1);
  return type.starts_with("const ") && !type.ends_with('*') ? type.substr(6) : type;
}

std::ptrdiff_t shared_types(const function& check, const function& overload) {
  std::set<std::string> types{bare(overload.result)};
  for (const parameter& each : overload.parameters) types.insert(bare(each.type));
  return std::ranges::count_if(
      check.parameters, [&](const parameter& each) { return types.contains(bare(each.type)); });
}

}  // namespace

std::vector<helper> distinct(std::vector<helper> helpers) {
  const auto identity = [](const helper& each) { return each.declared.id() + each.declared.usr; };
  std::ranges::stable_sort(helpers, {}, [&](const helper& each) {
    return std::pair(identity(each), !each.declared.is_defined);
  });
  helpers.erase(std::ranges::unique(helpers, {}, identity).begin(), helpers.end());
  return helpers;
}

void attach_to_overloads(const helper& each, const std::vector<bundle*>& overloads) {
  std::ptrdiff_t most = 0;
  for (const bundle* one : overloads)
    most = std::max(most, shared_types(each.declared, one->declared));
  for (bundle* one : overloads) {
    if (each.serves == purpose::adapter) {
      one->adapters.push_back(each);
    } else if (shared_types(each.declared, one->declared) == most) {
      one->checks.push_back(each);
    }
  }
}

void attach_strategy(const helper& strategy, const std::vector<bundle*>& overloads,
                     diagnostics& found) {
  const function& declared = strategy.declared;
  const auto same = [](const parameter& a, const parameter& b) {
    return bare(a.type) == bare(b.type);
  };
  const bool returns_name =
      declared.result == "std::basic_string_view<char>" || declared.result == "const char *";
  if (!declared.is_template && !returns_name) {
    return found.error(declared.where,
                       fmt::format("strategy '{}' returns '{}'; return std::string_view",
                                   declared.name, declared.result));
  }
  std::vector<note> others;
  for (bundle* one : overloads) {
    if (!declared.is_template &&
        !std::ranges::equal(declared.parameters, one->declared.parameters, same)) {
      others.push_back({one->declared.where,
                        fmt::format("the bundle takes {}", one->declared.parameter_types())});
    } else if (!one->given) {
      found.error(strategy.target_at,
                  fmt::format("bundle '{}' is declared in a file that this run was not given; add "
                              "that file to the inputs, "
                              "or if another library defines the bundle, use --extend",
                              strategy.target),
                  {{one->declared.where, "declared here"}});
    } else if (one->strategy) {
      found.error(declared.where,
                  fmt::format("bundle '{}' has two strategies; keep one", one->declared.name),
                  {{one->strategy->declared.where, "the other is here"}});
    } else {
      one->strategy = strategy;
    }
  }
  if (others.size() != overloads.size()) return;
  found.error(declared.where,
              fmt::format("strategy '{}' takes {}, which fits no overload of bundle '{}'",
                          declared.name, declared.parameter_types(), strategy.target),
              std::move(others));
}

bool attach_to_variants(const helper& adapter, const std::vector<bundle*>& bundles) {
  std::multimap<std::string, variant*> variants;
  std::set<std::string> names;
  for (bundle* one : bundles) {
    if (one->declared.is_generic) continue;
    for (variant& each : one->variants) {
      names.insert(variants.emplace(each.declared.family_name(), &each)->first);
    }
  }
  const auto name = look_up(adapter.target, adapter.declared.namespaces, names);
  if (!name) return false;
  for (auto [at, end] = variants.equal_range(*name); at != end; ++at) {
    at->second->adapters.push_back(adapter);
  }
  return true;
}

}  // namespace ec::bundler
