#include "bundler/emit/wrapper.hpp"

#include <fmt/format.h>

namespace ec::bundler {
namespace {

using family = scalar::family;

/// Whether evaluating this is cheap, and can neither trap nor be undefined, for any arguments.
bool is_harmless(const formula& part) {
  if (part.type.kind == family::floating || part.type.kind == family::text) return false;
  const auto right_is_constant_below = [&](std::uint64_t limit) {
    const formula& right = part.operands[1];
    return right.op == operation::constant && right.integer > 0 && right.integer < limit;
  };
  switch (part.op) {
    case operation::term: return part.is_plain_read;
    case operation::cpu: return false;
    case operation::negate:
    case operation::add:
    case operation::subtract:
    case operation::multiply:
      if (part.type.kind == family::signed_int) return false;
      break;
    case operation::divide:
    case operation::remainder:
      if (!right_is_constant_below(INT32_MAX)) return false;
      break;
    case operation::shift_left:
    case operation::shift_right:
      if (!right_is_constant_below(part.type.bits)) return false;
      break;
    default: break;
  }
  return std::ranges::all_of(part.operands, is_harmless);
}

bool suits_table(const bundle& of) {
  // Past this, evaluating them all costs more than the branches that it saves.
  constexpr std::size_t most_clauses = 6;
  std::size_t count = 0;
  for (const variant& each : of.variants) {
    for (const clause& part : each.clauses) {
      if (part.kind != clause_class::input) continue;
      if (++count > most_clauses || !is_harmless(part.meaning)) return false;
    }
  }
  return of.variants.size() > 1 && of.variants.size() < detail::inline_variants;
}

/// The arguments of the wrapper, to look at or to pass on.
std::string arguments(const function& declared, bool pass_on) {
  std::vector<std::string> list;
  for (const parameter& each : declared.parameters) {
    const bool moves =
        pass_on && (each.passed == passing::rvalue || each.copied != copying::trivial);
    list.push_back(moves ? "::std::move(" + each.name + ")" : each.name);
  }
  return fmt::format("({})", fmt::join(list, ", "));
}

struct branch {
  std::string comment;
  std::string bit;
  /// A call of each of its input clauses.
  std::vector<std::string> inputs;
  /// A function with the bundle's signature that runs the variant.
  std::string target;
  /// Whether its first input clause may be evaluated though an earlier clause is false.
  bool starts_harmless;

  [[nodiscard]] std::string inputs_after(std::string_view separator) const {
    std::string text;
    for (const std::string& call : inputs) text.append(separator).append(call);
    return text;
  }
};

branch branch_to(const bundle_layout& layout, std::size_t index) {
  const variant_layout& each = layout.variants[index];
  std::string texts;
  std::vector<std::string> inputs;
  std::string needs;
  for (std::size_t i = 0; i < each.source->clauses.size(); ++i) {
    const clause& part = each.source->clauses[i];
    texts += (i == 0 ? "" : ", ") + part.text;
    if (part.kind == clause_class::resource) needs += ", " + each.clause_function(i);
    if (part.kind == clause_class::input) {
      inputs.push_back(each.clause_function(i) + arguments(layout.source->declared, false));
    }
  }
  std::string target = each.callee;
  if (!each.is_direct()) {
    target = fmt::format("{0}::calls::attempt<{0}::record, {1}, {0}::invoke_{1}, {2}{3}>",
                         layout.scope, index, each.source->may_decline, needs);
  } else if (each.source->declared.is_template) {
    target = fmt::format("static_cast<{}::signature*>({})", layout.scope, target);
  }
  return {comment_text(each.name + ": " + (texts.empty() ? "always" : texts)),
          fmt::format("{:#x}UL", std::uint64_t{1} << index), inputs, target,
          !inputs.empty() && is_harmless(std::ranges::find(each.source->clauses,
                                                           clause_class::input, &clause::kind)
                                             ->meaning)};
}

std::vector<branch> branches_of(const bundle_layout& layout) {
  std::vector<branch> branches;
  for (std::size_t i = 0; i < std::min(layout.variants.size(), detail::inline_variants); ++i) {
    branches.push_back(branch_to(layout, i));
  }
  return branches;
}

std::string last_resort(const bundle_layout& layout) {
  return fmt::format("{0}::calls::dispatch<{0}::record>", layout.scope);
}

constexpr const char* last_resort_comment =
    "The first call, a changed setting, a trace, a preference, or no variant at all.";

void write_chain(const bundle_layout& layout, const std::string& passed, writer& out) {
  out.line("  // A bit for each variant whose CPU and setting clauses hold.");
  out.line("  const auto ec_open = {}::open_variants.load(::std::memory_order_relaxed);",
           layout.scope);
  const std::vector<branch> branches = branches_of(layout);
  for (const branch& each : branches) {
    // The hints line the tests up, so that a call takes no branch until it has found its variant.
    // For that the clause that is likeliest to fail must come first.
    std::vector<std::string> tests = each.inputs;
    tests.insert(tests.begin() + (each.starts_harmless ? 1 : 0),
                 fmt::format("(ec_open & {}) != 0", each.bit));
    const bool falls_in = &each == &branches.back() || each.inputs.empty();
    if (!falls_in && each.starts_harmless)
      tests.front() = "__builtin_expect(" + tests.front() + ", 0)";
    out.line("  // {}\n  if ({}){}\n    return {}{};", each.comment, fmt::join(tests, " && "),
             falls_in || each.starts_harmless ? " [[likely]]" : "", each.target, passed);
  }
  out.line("  // {}\n  return {}{};", last_resort_comment, last_resort(layout), passed);
}

void write_lookup(const bundle_layout& layout, const std::string& passed, writer& out) {
  out.line(
      "  // Which input clauses hold? The table has the first variant below that then applies.");
  out.line("  unsigned ec_case = 0;");
  std::size_t weight = 1;
  for (const branch& each : branches_of(layout)) {
    out.line("  // {}", each.comment);
    if (each.inputs.empty()) continue;
    out.line("  ec_case += ::ec::detail::if_all({}{});", weight, each.inputs_after(", "));
    weight *= 2;
  }
  out.line("  return {}::table[ec_case]{};", layout.scope, passed);
}

}  // namespace

void write_switch(const bundle_layout& layout, writer& out) {
  if (!suits_table(*layout.source)) {
    out.line("constinit ::std::atomic<::std::uint64_t> open_variants{{0}};");
    out.line(
        "void publish(::std::uint64_t open) {{ open_variants.store(open, "
        "::std::memory_order_relaxed); }}");
    return;
  }
  const std::vector<branch> branches = branches_of(layout);
  std::uint64_t with_inputs = 0;
  out.line("constexpr signature* targets[] = {{");
  for (std::size_t i = 0; i < branches.size(); ++i) {
    if (!branches[i].inputs.empty()) with_inputs |= std::uint64_t{1} << i;
    out.line("    {},", branches[i].target);
  }
  out.line("    // {}\n    {}}};", last_resort_comment, last_resort(layout));
  out.line("constinit ::ec::detail::jump_table<signature, {:#x}> table{{targets[{}]}};",
           with_inputs, branches.size());
  out.line("void publish(::std::uint64_t open) {{ table.fill(open, targets); }}");
}

void write_wrapper(const bundle_layout& layout, writer& out) {
  const function& declared = layout.source->declared;
  // Aligned, a small wrapper is fetched in one piece.
  out.line("{} {{", declaration(declared, declared, "[[gnu::aligned(32)]] "));
  (suits_table(*layout.source) ? write_lookup : write_chain)(layout, arguments(declared, true),
                                                             out);
  out.line("}}");
}

}  // namespace ec::bundler
