#include "bundler/emit/walk.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <ec/detail/walk.hpp>

#include "base/cpu_table.hpp"
#include "bundler/emit/parts.hpp"
#include "bundler/generic.hpp"

namespace ec::bundler {
namespace {

using detail::architecture;
using detail::feature_info;
using strings = std::vector<std::string>;

std::string joined(const strings& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

/// `pattern` for each, whose name is {0}.
strings each_of(std::span<const parameter> parameters, std::string_view pattern) {
  strings list;
  for (const parameter& each : parameters)
    list.push_back(fmt::format(fmt::runtime(pattern), each.name, each.is_pack() ? "..." : ""));
  return list;
}

/// As written where it can be, since g++ keeps the `__restrict` of a `decltype`.
strings types_of(std::span<const parameter> parameters) {
  strings list = each_of(parameters, "decltype({0}){1}");
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (!tokens_in(parameters[i].spelled).contains("auto")) list[i] = parameters[i].spelled;
  }
  return list;
}

std::vector<const feature_info*> features_of(const variant& each) {
  std::vector<const feature_info*> all;
  for (const clause& part : each.clauses) {
    if (part.as_formula.op == operation::cpu)
      all.push_back(detail::find_feature(part.as_formula.key));
  }
  return all;
}

/// For `#if`: that the flags promise it. No flag promises a vector length, or leave to use AMX.
std::string promise_of(const feature_info& feature) {
  if (feature.name.starts_with("x86_64_v")) {
    strings parts;
    for (const feature_info& each : detail::features_named(feature.foundations))
      parts.push_back(promise_of(each));
    return joined(parts, " && ");
  }
  if (feature.name.starts_with("amx") || detail::vector_length(feature.id)) return "0";
  static constexpr std::pair<std::string_view, std::string_view> irregular[] = {
      {"cx16", "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16"},
      {"sahf", "__LAHF_SAHF__"},
      {"neon", "__ARM_NEON"},
      {"crc", "__ARM_FEATURE_CRC32"},
      {"lse", "__ARM_FEATURE_ATOMICS"},
      {"fp16", "__ARM_FEATURE_FP16_VECTOR_ARITHMETIC"},
      {"i8mm", "__ARM_FEATURE_MATMUL_INT8"}};
  for (const auto& [name, macro] : irregular) {
    if (name == feature.name) return fmt::format("defined({})", macro);
  }
  const std::string name = boost::to_upper_copy(std::string(feature.name));
  return feature.family == architecture::x86 ? fmt::format("defined(__{}__)", name)
         : feature.family == architecture::arm
             ? fmt::format("defined(__ARM_FEATURE_{})", name)
             : fmt::format("(defined(__{0}__) || defined(__ARM_FEATURE_{0}))", name);
}

std::string promise_of(const variant& each) {
  strings parts;
  for (const feature_info* feature : features_of(each)) parts.push_back(promise_of(*feature));
  return parts.empty() ? "1" : joined(parts, " && ");
}

architecture family_of(const variant& each) {
  for (const feature_info* feature : features_of(each)) {
    if (feature->family != architecture::both) return feature->family;
  }
  return architecture::both;
}

/// Whether the flags and the arguments alone can decide for it.
bool can_be_direct(const variant& each) {
  const auto is_plain = [](const clause& part) {
    return part.kind == clause_class::input || part.as_formula.op == operation::cpu ||
           part.as_formula.op == operation::constant;
  };
  return !each.may_decline && !each.declared.takes_context && !each.is_description &&
         each.copied.empty() && std::ranges::all_of(each.clauses, is_plain);
}

std::string comment_on(const variant& each) {
  strings texts;
  for (const clause& part : each.clauses) texts.push_back(part.text);
  return comment_text(each.declared.name + ": " + (texts.empty() ? "always" : joined(texts, ", ")));
}

}  // namespace

std::string forwarded(std::span<const parameter> parameters) {
  return joined(each_of(parameters, "static_cast<decltype({0})&&>({0}){1}"), ", ");
}

walk_writer::walk_writer(const bundle& of, const dialect& speaking, writer& out)
    : of_(of), declared_(of.declared), dialect_(speaking), out_(out) {
  for (const variant& each : of.variants) variants_.push_back(&each);
}

void walk_writer::declare_variants() const {
  for (const variant* each : variants_) {
    const function& declared = each->declared;
    if (declared.from_header || declared.is_member() || !each->target.empty()) continue;
    out_.raw(open_namespaces(declared.namespaces));
    declare_variant(*each, declared, "ec_instance_" + declared.symbol, out_);
    out_.raw(close_namespaces(declared.namespaces));
  }
}

std::string walk_writer::callee_of(const variant& each) const {
  const function& declared = each.declared;
  const std::string arguments =
      declared.is_generic ? argument_list(declared, declared_) : declared.arguments;
  if (declared.is_member()) {
    return fmt::format(
        "{}::{}{}{}",
        declared.member.usr == declared_.member.usr ? class_name : declared.member.type,
        arguments.empty() ? "" : "template ", each.written_name(), arguments);
  }
  const std::string prefix = absolute_prefix(declared.namespaces);
  if (declared.from_header) return prefix + each.written_name() + arguments;
  if (!declared.symbol.empty()) return prefix + "ec_instance_" + declared.symbol;
  return fmt::format("{}{}{}", prefix, declared.is_c ? fmt::format("{}::", c_namespace) : "",
                     declared.name);
}

std::string walk_writer::fit_of(const variant& each) const {
  const function& declared = each.declared;
  const membership& member = declared.member;
  const auto own = std::span(declared_.parameters).subspan(member.has_object ? 1 : 0);
  strings types = types_of(own);
  if (!declared.is_generic) {
    return fmt::format("::std::is_same_v<ec_result({}), {}>",
                       joined(each_of(declared_.parameters, "decltype({0}){1}"), ", "),
                       function_type(declared));
  }
  if (declared.takes_context) types.insert(types.begin(), "::ec::context&");
  return fmt::format("requires {{ static_cast<ec_result ({}*)({}){}>(&{}); }}",
                     member.has_object ? fmt::format("{}::", class_name) : "", joined(types, ", "),
                     member.has_object ? declared_.member.qualifiers() : "", callee_of(each));
}

void walk_writer::write_fits() const {
  out_.line("  using ec_result {} = {};", dialect_.unused, declared_.spelled_result);
  if (!declared_.is_generic) return;
  strings needed;
  for (std::size_t i = 0; i < variants_.size(); ++i) {
    const variant& each = *variants_[i];
    out_.line_from(
        each.declared.where,
        fmt::format("  [[maybe_unused]] constexpr bool ec_fits_{} = {};", i, fit_of(each)));
    if (each.always_runs() || !(dialect_.must_not_fail || of_.must_not_fail()))
      needed.push_back(fmt::format("ec_fits_{}", i));
  }
  out_.line_from(
      declared_.where,
      fmt::format("  static_assert({}, \"no {}variant of '{}' fits these template arguments; add "
                  "one that does\");",
                  joined(needed, " || "), needed.size() < variants_.size() ? "unconditional " : "",
                  declared_.name));
}

std::string walk_writer::call_of(const variant& each, bool is_clone) const {
  const function& declared = each.declared;
  const bool has_object = declared.member.has_object && !is_clone;
  const auto passed = std::span(declared_.parameters).subspan(has_object ? 1 : 0);
  // One that may decline must leave the next what was passed by value.
  strings list =
      each_of(passed, each.may_decline ? "static_cast<::ec::detail::kept<decltype({0})>>({0}){1}"
                                       : "static_cast<decltype({0})&&>({0}){1}");
  if (declared.takes_context) list.insert(list.begin(), "ec_context");
  if (is_clone) return fmt::format("ec_clone::run({})", joined(list, ", "));
  if (has_object) {
    return member_call(
        each, declared.is_generic ? argument_list(declared, declared_) : declared.arguments,
        joined(list, ", "));
  }
  if (!declared.is_template) return fmt::format("{}({})", callee_of(each), joined(list, ", "));
  strings types = types_of(passed);
  if (declared.takes_context) types.insert(types.begin(), "::ec::context&");
  return fmt::format("static_cast<ec_result (*)({})>(&{})({})", joined(types, ", "),
                     callee_of(each), joined(list, ", "));
}

strings walk_writer::clauses_of(const variant& each, bool leasing) const {
  const renaming names = bundles_names(each.declared, declared_);
  strings list;
  for (const clause& part : each.clauses) {
    if (part.as_formula.op == operation::cpu || (part.kind == clause_class::resource) != leasing)
      continue;
    const std::string code = renamed(dialect_.code(part, each.around), names);
    list.push_back(leasing ? fmt::format("acquire({}, ec_held)", code)
                           : fmt::format("static_cast<bool>({})", code));
  }
  return list;
}

/// With what its clauses need in scope.
void walk_writer::open_block(std::size_t index) const {
  const variant& each = *variants_[index];
  out_.line("    // {}\n    {}{{", comment_on(each),
            declared_.is_generic ? fmt::format("if constexpr (ec_fits_{}) ", index) : "");
  const auto& namespaces = each.declared.namespaces;
  for (std::size_t depth = 1; depth <= namespaces.size(); ++depth) {
    const std::string prefix = absolute_prefix(std::span(namespaces).first(depth));
    if (!absolute_prefix(declared_.namespaces).starts_with(prefix))
      out_.line("      using namespace {};", prefix.substr(0, prefix.size() - 2));
  }
  for (const std::string& line : dialect_.declarations(each.around)) out_.line("      {}", line);
  if (const membership& member = each.declared.member;
      each.declared.is_member() && member.usr != declared_.member.usr)
    out_.line("      using {} {} = {};", class_name, dialect_.unused, member.type);
}

void walk_writer::write_attempt(std::size_t index, strings tests, bool tests_input) const {
  const variant& each = *variants_[index];
  open_block(index);
  const bool is_clone = !each.target.empty();
  if (is_clone) {
    strings parameters = each_of(declared_.parameters, "decltype({0}){1} {0}");
    if (each.declared.takes_context)
      parameters.insert(parameters.begin(), "::ec::context& ec_context");
    out_.line(
        "      struct ec_clone {{\n        {}static ec_result run({}) {{ return {}; }}\n      }};",
        clone_attribute(each), joined(parameters, ", "), call_of(each, false));
  }
  if (tests_input) std::ranges::move(clauses_of(each, false), std::back_inserter(tests));
  std::string statement = fmt::format("return {};", call_of(each, is_clone));
  if (each.declared.takes_context)
    statement = "{ ::ec::context ec_context(ec_held); " + statement + " }";
  if (const strings needs = clauses_of(each, true); !needs.empty() || each.declared.takes_context) {
    statement = fmt::format("{{ if (::ec::detail::lease ec_held; {}) {} }}",
                            needs.empty() ? "true" : joined(needs, " && "), statement);
  }
  if (each.may_decline) statement = "try { " + statement + " } catch (const ::ec::declined&) {}";
  if (!tests.empty()) statement.insert(0, "if (" + joined(tests, " && ") + ") ");
  out_.line_from(each.declared.where, "      " + statement);
  out_.line("    }}");
}

void walk_writer::write_direct() const {
  if (of_.strategy) return;
  strings best;
  for (const architecture family : {architecture::x86, architecture::arm, architecture::both}) {
    const auto first = std::ranges::find_if(variants_, [&](const variant* each) {
      return !features_of(*each).empty() && family_of(*each) == family;
    });
    if (first != variants_.end()) best.push_back("(" + promise_of(**first) + ")");
  }
  out_.line("#if {}\n  do {{", best.empty() ? "1" : joined(best, " || "));
  for (std::size_t i = 0; i < variants_.size(); ++i) {
    const variant& each = *variants_[i];
    out_.line("#if {}", can_be_direct(each) ? promise_of(each) : "0");
    if (can_be_direct(each)) write_attempt(i, {}, true);
    const architecture family = family_of(each);
    out_.line("#elif {}", family == architecture::x86   ? "defined(__x86_64__)"
                          : family == architecture::arm ? "defined(__aarch64__)"
                                                        : "1");
    // The clauses that a description is given need headers that a caller may lack.
    const strings tests = each.is_description ? strings() : clauses_of(each, false);
    open_block(i);
    out_.line("      if ({}) break;\n    }}\n#endif",
              tests.empty() ? "true" : joined(tests, " && "));
  }
  out_.line("  }} while (false);\n#endif");
}

void walk_writer::write_walk() const {
  strings names;
  strings bits;
  for (std::size_t i = 0; i < variants_.size(); ++i) {
    const variant& each = *variants_[i];
    names.push_back(string_literal(dialect_.name_prefix + each.declared.qualified_name()));
    strings features;
    for (const feature_info* feature : features_of(each)) {
      const std::string name(feature->name);
      features.push_back(dialect_.code(cpu_clause(name, {}), {}));
    }
    const std::string bit = fmt::format("{:#x}ULL", 1ULL << i);
    bits.push_back(features.empty() ? bit
                                    : fmt::format("({} ? {} : 0)", joined(features, " && "), bit));
  }
  const auto load = [&](std::string_view what) {
    return fmt::format(fmt::runtime(dialect_.load), what);
  };
  out_.line(
      "  // Sets of the variants that this CPU can run, to be tried in turn. The first call fills "
      "it.");
  out_.line("  static unsigned long long ec_route[{}];", variants_.size() + 1);
  out_.line("  unsigned long long* ec_step = ec_route;\n  unsigned long long ec_open = {};",
            load("*ec_step"));
  out_.line("  if (ec_open == 0) {{\n    static const char* const ec_names[] = {{{}}};",
            joined(names, ", "));
  out_.line("    ec_open = {}(ec_route, ec_names, {},\n        {});\n  }}", dialect_.order,
            names.size(), joined(bits, " |\n        "));
  out_.line("  for (; ec_open != 0; ec_open = {}) {{", load("*++ec_step"));
  for (std::size_t i = 0; i < variants_.size(); ++i) {
    if (variants_[i]->copied.empty())
      write_attempt(i, {fmt::format("(ec_open & {:#x}ULL) != 0", 1ULL << i)}, true);
  }
  out_.line("  }}");
  write_fallback();
}

void walk_writer::write_fallback() const {
  if (!dialect_.must_not_fail && !of_.must_not_fail())
    return out_.line("  ::ec::detail::refuse_walk({});",
                     string_literal(declared_.qualified_name()));
  out_.line("  // It must run something, whatever EC_DISABLE says.");
  std::vector<std::size_t> sure;
  for (std::size_t i = variants_.size(); i-- > 0;) {
    if (variants_[i]->always_runs() && (sure.empty() || declared_.is_generic)) sure.push_back(i);
  }
  for (const std::size_t i : sure) {
    write_attempt(i, {}, false);
    if (i != sure.back()) out_.line("    else");
  }
}

}  // namespace ec::bundler
