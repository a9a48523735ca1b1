#include "bundler/link/fingerprints.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "base/hash.hpp"

#include "bundler/read/lowering.hpp"

namespace ec::bundler {
namespace {

/// Plans of format 1 have hashes of the clauses that the tool adds, with these namespaces in them
/// and nothing around them. Any other spelling would make a stored plan stale, though its variants
/// have not changed.
std::string as_in_plans(std::string code) {
  if (const std::string around = "(" + std::string(leave_buffers) + ", "; code.starts_with(around))
    code = code.substr(around.size(), code.size() - around.size() - 1);
  boost::replace_all(code, "::ec::detail::mapreduce::", "::ec::detail::dsl::");
  boost::replace_all(code, "::ec::detail::specialize::", "::ec::detail::jit::");
  return code;
}

class accumulator : public detail::hasher {
 public:
  explicit accumulator(const definition_map& definitions) : definitions_(definitions) {}

  void add_code(const std::set<std::string>& roots) {
    std::set<std::string> reached = roots;
    std::vector<std::string> unvisited(roots.begin(), roots.end());
    // A sum, since the keys, and so their order, depend on the names of files.
    detail::fingerprint sum = 0;
    while (!unvisited.empty()) {
      const auto found = definitions_.find(unvisited.back());
      unvisited.pop_back();
      if (found == definitions_.end()) continue;
      sum += found->second.code;
      for (const std::string& used : found->second.uses) {
        if (reached.insert(used).second) unvisited.push_back(used);
      }
    }
    add(sum);
  }

  void add_measure(const std::optional<measure>& given) {
    add(given ? given->expression.code : "");
    if (given) add_code(given->uses);
  }

  void add_helpers(const std::vector<helper>& helpers) {
    for (const helper& each : helpers) add_code({each.declared.usr});
  }

 private:
  const definition_map& definitions_;
};

detail::fingerprint reach_of(const function& variant, const reach_map& reach) {
  // A description's variants and a template's specialisations have more after their names.
  // A member stands or falls with its class.
  function whole = variant;
  if (whole.is_member()) whole.name = std::exchange(whole.member, {}).classes.front();
  const std::string name = whole.qualified_name();
  std::set<std::string> reached{name.substr(0, name.find_first_of(".<"))};
  if (variant.c_linkage) reached.insert(any_scope + variant.name);
  std::set<detail::fingerprint> texts;
  for (std::vector<std::string> unvisited(reached.begin(), reached.end()); !unvisited.empty();) {
    const auto found = reach.find(unvisited.back());
    unvisited.pop_back();
    if (found == reach.end()) continue;
    texts.insert(found->second.texts.begin(), found->second.texts.end());
    for (const std::string& used : found->second.uses) {
      if (reached.insert(used).second) unvisited.push_back(used);
    }
  }
  detail::hasher hash;
  for (const detail::fingerprint each : texts) hash.add(each);
  return hash.value();
}

}  // namespace

void add_fingerprints(std::vector<bundle>& ranked, const definition_map& definitions,
                      const reach_map& reach) {
  for (bundle& each : ranked) {
    if (!each.is_plannable()) continue;
    for (variant& one : each.variants) {
      accumulator code(definitions);
      code.add_code({one.declared.usr});
      for (const clause& part : one.clauses) code.add(as_in_plans(part.code));
      if (one.combination != 0) code.add(one.declared.arguments);
      code.add_measure(one.metric);
      code.add_helpers(one.adapters);
      one.code = code.value();
      one.reach = reach_of(one.declared, reach);
    }
    if (each.is_extension) continue;
    accumulator axes(definitions);
    axes.add_measure(each.metric);
    axes.add_measure(each.key);
    each.axes = axes.value();

    accumulator inputs(definitions);
    inputs.add_helpers(each.adapters);
    each.inputs = each.adapters.empty() ? 0 : inputs.value();
  }
}

}  // namespace ec::bundler
