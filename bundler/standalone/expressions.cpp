#include "bundler/standalone/expressions.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

/// What a using-directive has made `cpu` mean.
constexpr std::string_view using_cpu = "using ::ec::cpu;";

bool is_ours(const std::string& declaration) {
  return declaration.find(" ::ec") != std::string::npos && tokens_in(declaration).contains("ec");
}

/// With `spell(name)` in place of each `ec::cpu.name`.
template <class Spell>
std::string with_features(std::string_view code, const surroundings& around, const Spell& spell) {
  const bool is_bare = std::ranges::count(around.declarations, using_cpu) != 0;
  std::string made;
  while (!code.empty()) {
    const bool may_start = !made.ends_with('.') && !made.ends_with("->") && !made.ends_with(':');
    std::size_t prefix = 0;
    for (const std::string_view each : {"::ec::cpu.", "ec::cpu.", is_bare ? "cpu." : "ec::cpu."})
      prefix = may_start && code.starts_with(each) ? each.size() : prefix;
    code.remove_prefix(prefix);
    const std::string_view token = next_token(code);
    made += prefix > 0 ? spell(token) : std::string(token);
  }
  return made;
}

std::string feature_test(std::string_view name, section_family family,
                         std::set<std::string>& used) {
  if (!has_feature(family, name)) return "0";
  used.emplace(name);
  return fmt::format("ec_has(EC_CPU_{})", name);
}

}  // namespace

bool needs_runtime(const clause& part, const surroundings& around) {
  const std::string rest =
      with_features(part.code, around, [](std::string_view) { return std::string("0"); });
  const auto tokens = tokens_in(rest);
  const auto is_named = [&](const std::string& declaration) {
    return is_ours(declaration) &&
           std::ranges::any_of(tokens_in(declaration), [&](const std::string& word) {
             return is_word_character(word.front()) && tokens.contains(word);
           });
  };
  return (tokens.contains("ec") && rest.find("ec::") != std::string::npos) ||
         std::ranges::any_of(around.declarations, is_named);
}

std::string cpu_condition(const formula& whole, section_family family,
                          std::set<std::string>& used) {
  if (const std::optional<bool> known = decided(whole, family)) return *known ? "1" : "0";
  if (whole.op == operation::cpu) return feature_test(whole.key, family, used);
  const auto part = [&](std::size_t at) { return cpu_condition(whole.operands[at], family, used); };
  if (whole.op == operation::logical_not) return "!" + part(0);
  if (decided(whole.operands[0], family)) return part(1);
  if (decided(whole.operands[1], family)) return part(0);
  return fmt::format("({} {} {})", part(0), whole.op == operation::logical_and ? "&&" : "||",
                     part(1));
}

std::string plain_code(const clause& part, const surroundings& around, section_family family,
                       std::set<std::string>& used) {
  // To some compilers a literal 0 beside && or || is a mistake.
  return with_features(part.code, around, [&](std::string_view name) {
    return has_feature(family, name) ? feature_test(name, family, used) : std::string("ec_never()");
  });
}

std::vector<std::string> plain_declarations(const surroundings& around) {
  std::vector<std::string> kept;
  for (const std::string& each : around.declarations) {
    if (!is_ours(each))
      kept.push_back(boost::replace_first_copy(each, "[[maybe_unused]]", "EC_UNUSED"));
  }
  return kept;
}

}  // namespace ec::bundler
