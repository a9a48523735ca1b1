#include "bundler/emit/wrapper.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <ranges>

#include "bundler/emit/definitions.hpp"
#include "bundler/emit/harmless.hpp"

namespace ec::bundler {
namespace {

using family = scalar::family;

bool suits_table(const bundle& of) {
  // Past this, evaluating them all costs more than the branches that it saves.
  constexpr std::size_t most_clauses = 6;
  std::size_t count = 0;
  for (const variant& each : of.variants) {
    if (each.is_generator) return false;
    for (const clause& part : each.clauses) {
      if (part.kind != clause_class::input) continue;
      if (++count > most_clauses || !is_harmless(part.as_formula)) return false;
    }
  }
  return of.variants.size() > 1 && of.variants.size() < detail::inline_variants;
}

/// A clause that is `value < bound`, or the opposite.
struct threshold {
  std::string value;
  std::uint64_t bound;
  bool inverted;
};

std::optional<threshold> as_threshold(const formula& whole, const function& wrapper) {
  if (whole.op < operation::less || whole.op > operation::greater_equal) return std::nullopt;
  const formula& left = whole.operands[0];
  const formula& right = whole.operands[1];
  // Not an enumeration, and not a term that is written with anything but its parameter.
  const bool plain =
      left.is_plain_read && left.enumerators.empty() && left.text.starts_with(parameter_mark);
  if (!plain || left.type.kind != family::unsigned_int || right.op != operation::constant ||
      right.integer == UINT64_MAX) {
    return std::nullopt;
  }
  const auto parameter = static_cast<std::size_t>(left.text[1] - 1);
  const bool past = whole.op == operation::less_equal || whole.op == operation::greater;
  return threshold{wrapper.parameters[parameter].name + left.text.substr(2),
                   right.integer + (past ? 1 : 0), whole.op >= operation::greater};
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
  /// If that is its only input clause.
  std::optional<threshold> only_threshold;
  /// For a generator that the wrapper enters by itself, the namespace that has the means.
  std::string kernel_scope;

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
    if (part.kind == clause_class::resource) needs += ", " + each.clause_functions[i];
    if (part.kind == clause_class::input) {
      inputs.push_back(each.clause_functions[i] + arguments(layout.source->declared, false));
    }
  }
  std::string target = each.callee;
  if (each.source->is_generator) {
    target = fmt::format("{0}::calls::dispatch<{0}::record>", layout.scope);
  } else if (!each.is_direct()) {
    target = fmt::format("{0}::calls::attempt<{0}::record, {1}, {0}::{2}, {3}{4}>", layout.scope,
                         index, each.thunk(), each.source->may_decline, needs);
  } else if (each.source->declared.is_template && !each.has_run()) {
    target = fmt::format("static_cast<{}::signature*>({})", layout.scope, target);
  }
  const auto first = std::ranges::find(each.source->clauses, clause_class::input, &clause::kind);
  return {
      comment_text(each.name + ": " + (texts.empty() ? "always" : texts)),
      fmt::format("{:#x}UL", std::uint64_t{1} << index),
      inputs,
      target,
      !inputs.empty() && is_harmless(first->as_formula),
      inputs.size() == 1 ? as_threshold(first->as_formula, layout.source->declared) : std::nullopt,
      each.is_entered() ? each.full_scope : ""};
}

constexpr const char* runtime_comment =
    "The first call, a changed setting, a trace, a preference, or no variant at all.";

class wrapper_writer {
 public:
  wrapper_writer(const bundle_layout& layout, bool has_header, writer& out)
      : layout_(layout),
        source_(*layout.source),
        out_(out),
        is_shared_(has_header && source_.is_for_header()),
        passed_(arguments(source_.declared, true)),
        runtime_(source_.strategy
                     ? fmt::format("{0}::calls::steer<{0}::record, {0}::strategy>", layout.scope)
                     : fmt::format("{0}::calls::dispatch<{0}::record>", layout.scope)),
        has_table_(suits_table(source_)),
        has_rows_(has_table_ && source_.metric &&
                  (!source_.key || is_harmless(source_.key->expression.as_formula, true)) &&
                  is_harmless(source_.metric->expression.as_formula, true)),
        has_routes_(source_.metric && (!has_rows_ || source_.key)) {
    for (std::size_t i = 0; i < std::min(layout.variants.size(), detail::inline_variants); ++i) {
      branches_.push_back(branch_to(layout, i));
    }
  }

  void write() {
    if (has_routes_)
      out_.line("constinit ::std::atomic<const ::ec::detail::route_set*> routes{{nullptr}};");
    if (has_routes_ && has_table_) write_planned_walk();
    has_table_ ? write_table()
               : out_.line("constinit ::std::atomic<::std::uint64_t> open_variants{{0}};");
    write_publish();
    out_.line("}} }}\n");
    // Aligned, a small wrapper is fetched in one piece.
    const function entry = entry_of(source_);
    out_.line("{} {{", declaration(entry, entry,
                                   !source_.head.empty() && !is_shared_ ? private_entry
                                   : has_rows_                          ? "[[gnu::aligned(64)]] "
                                                                        : "[[gnu::aligned(32)]] "));
    has_table_ ? write_lookup() : write_walk();
    out_.line("}}");
    if (source_.declared.is_c && !source_.declared.c_linkage) out_.raw(c_twin(source_.declared));
  }

 private:
  [[nodiscard]] std::string value_of(const std::optional<measure>& given) const {
    return given ? layout_.measure_function(*given) + arguments(source_.declared, false) : "0";
  }

  /// Where a table leads when it has no variant.
  [[nodiscard]] std::string otherwise() const {
    return has_routes_ ? layout_.scope + "::follow_plan" : runtime_;
  }

  /// The statement for when its clauses hold. That of a generator with no kernel goes on.
  [[nodiscard]] std::string leave_by(const branch& each) const {
    if (each.kernel_scope.empty()) return fmt::format("return {}{};", each.target, passed_);
    const std::string seen = arguments(source_.declared, false);
    return fmt::format(
        "{{ if (const auto ec_ticket = {0}::look_up{1}) return ec_ticket.code != nullptr ? "
        "{0}::enter(ec_ticket{2}{3} : {4}{5}; }}",
        each.kernel_scope, seen, seen == "()" ? "" : ", ", seen.substr(1), each.target, passed_);
  }

  /// A table that cannot hold the plan leads here.
  void write_planned_walk() {
    function walker = source_.declared;
    walker.name = "follow_plan";
    walker.c_linkage = walker.exported = walker.is_noexcept = walker.from_header = false;
    out_.line("{} {{", declaration(walker, walker, "[[gnu::noinline]] "));
    write_walk();
    out_.line("}}");
  }

  void write_table() {
    std::uint64_t with_inputs = 0;
    std::uint64_t inverted = 0;
    std::string targets;
    for (std::size_t i = 0; i < branches_.size(); ++i) {
      if (!branches_[i].inputs.empty()) with_inputs |= std::uint64_t{1} << i;
      const auto& compared = branches_[i].only_threshold;
      if (compared && compared->inverted) inverted |= std::uint64_t{1} << i;
      targets += fmt::format("    {},\n", branches_[i].target);
    }
    const bool are_direct = std::ranges::all_of(layout_.variants, &variant_layout::is_direct);
    if (!are_direct) out_.line("constexpr signature* targets[] = {{\n{}}};", targets);
    out_.line(
        "constinit ::ec::detail::jump_table<signature, {}> table{{{:#x}, {:#x}, {},\n    // {}\n   "
        " {}}};",
        1U << std::popcount(with_inputs), with_inputs, inverted,
        are_direct ? "functions" : "targets", runtime_comment, otherwise());
  }

  void write_publish() {
    out_.line(
        "void publish(::std::uint64_t open, [[maybe_unused]] const ::ec::detail::route_set* "
        "planned) {{");
    if (has_routes_) out_.line("  routes.store(planned, ::std::memory_order_release);");
    out_.line("  {};\n}}", has_rows_    ? "table.fill(open, planned)"
                           : has_table_ ? "table.fill(open, nullptr)"
                                        : "open_variants.store(open, ::std::memory_order_relaxed)");
  }

  /// Tries each set of a route in turn. The static order has one, which takes no search.
  void write_walk() {
    if (has_table_) {
      out_.line("  ::std::uint64_t ec_open = 0;");
    } else {
      out_.line("  // A bit for each variant whose CPU and setting clauses hold.");
      out_.line("  auto ec_open = {}::open_variants.load(::std::memory_order_relaxed);",
                layout_.scope);
    }
    if (has_routes_) {
      out_.line("  ::ec::detail::route ec_next = nullptr;");
      out_.line("  if (__builtin_expect(ec_open == 0, 0)) {{  // A plan leaves none open.");
      out_.line("    if (const auto* ec_routes = {}::routes.load(::std::memory_order_acquire))",
                layout_.scope);
      out_.line("      ec_open = *(ec_next = ec_routes->find({}, {}));\n  }}",
                value_of(source_.key), value_of(source_.metric));
      out_.line("  for (; ec_open != 0; ec_open = ec_next != nullptr ? *++ec_next : 0) {{");
    }
    for (const branch& each : branches_) {
      // The hints line the tests up, so that a call takes no branch until it has found its variant.
      // For that the clause that is likeliest to fail must come first.
      std::vector<std::string> tests = each.inputs;
      tests.insert(tests.begin() + (each.starts_harmless ? 1 : 0),
                   fmt::format("(ec_open & {}) != 0", each.bit));
      const bool falls_in = &each == &branches_.back() || each.inputs.empty();
      if (!falls_in && each.starts_harmless)
        tests.front() = "__builtin_expect(" + tests.front() + ", 0)";
      out_.line("  // {}\n  if ({}){}\n    {}", each.comment, fmt::join(tests, " && "),
                falls_in || each.starts_harmless ? " [[likely]]" : "", leave_by(each));
    }
    if (has_routes_) out_.line("  }}");
    out_.line("  // {}\n  return {}{};", runtime_comment, runtime_, passed_);
  }

  void write_lookup() {
    out_.line("  // Which input clauses hold? The table has the {} variant that then applies.",
              has_rows_ ? "best" : "first");
    if (has_rows_) out_.line("  const auto ec_table = {}::table.now();", layout_.scope);
    const std::string key =
        source_.key ? fmt::format("static_cast<::std::uint64_t>({}), ", value_of(source_.key)) : "";
    out_.line(
        "  ::std::size_t ec_case = {};",
        has_rows_ ? fmt::format("ec_table.row_of({}{})", key, value_of(source_.metric)) : "0");
    for (const branch& each : std::views::reverse(branches_)) {
      out_.line("  // {}", each.comment);
      if (const auto& compared = each.only_threshold) {
        out_.line(
            "  ec_case = ::ec::detail::push_below(ec_case, static_cast<::std::uint64_t>({}), {}U);",
            compared->value, compared->bound);
      } else if (!each.inputs.empty()) {
        out_.line("  ec_case = ::ec::detail::push_all(ec_case{});", each.inputs_after(", "));
      }
    }
    const std::string slot = (has_rows_ ? "ec_table" : layout_.scope + "::table") + "[ec_case]";
    if (!source_.learns) return out_.line("  return {}{};", slot, passed_);
    out_.line(
        "  // A jump that has had two targets stays slower, so the looks take a branch of their "
        "own.");
    out_.line(
        "  auto* const ec_target = {0};\n  if (ec_target == {1}) [[unlikely]] return {1}{2};\n  "
        "return ec_target{2};",
        slot, otherwise(), passed_);
  }

  const bundle_layout& layout_;
  const bundle& source_;
  writer& out_;
  /// The generated header calls it.
  bool is_shared_;
  std::string passed_;
  /// A function with the bundle's signature that leaves the decision to the runtime.
  std::string runtime_;
  bool has_table_;
  bool has_rows_;
  bool has_routes_;
  std::vector<branch> branches_;
};

}  // namespace

void write_wrapper(const bundle_layout& layout, bool has_header, writer& out) {
  wrapper_writer(layout, has_header, out).write();
}

}  // namespace ec::bundler
