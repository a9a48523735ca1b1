#include "bundler/standalone/dispatcher.hpp"

#include <fmt/ranges.h>

#include "bundler/emit/harmless.hpp"
#include "bundler/emit/layout.hpp"
#include "bundler/standalone/conditions.hpp"
#include "bundler/standalone/expressions.hpp"
#include "bundler/standalone/prototypes.hpp"

namespace ec::bundler {
namespace {

/// Past this, evaluating them all costs more than the branches that it saves.
constexpr std::size_t most_table_tests = 4;
/// The bits of `ec_open_variants`.
constexpr std::size_t most_in_chain = 32;

struct entry {
  const variant* source;
  std::string callee;
  /// The conditions that hold for good, and those that hold for one call. Either may be empty.
  std::string on_cpu;
  std::string on_input;
  /// If a header has it under an `#if`, a macro that chooses by that.
  std::string built{};

  [[nodiscard]] std::string if_built(const std::string& then, const std::string& otherwise) const {
    return built.empty() ? then : fmt::format("{}({}, {})", built, then, otherwise);
  }
};

class dispatcher_writer {
 public:
  dispatcher_writer(const bundle& of, const std::vector<plan_row>& plan,
                    dispatcher_context& context, writer& out)
      : of_(of),
        declared_(of.declared),
        plan_(plan),
        context_(context),
        out_(out),
        stem_(out.fresh_name("ec_" + identifier(declared_.name))),
        passed_(passed_arguments(declared_)) {
    for (const variant& each : of.variants) entries_.push_back(entry_for(each));
    has_table_ = has_table_ && tests_.size() <= most_table_tests;
  }

  void write() {
    out_.line("\n/* {:-<94} */", declared_.qualified_name() + " ");
    for (entry& each : entries_) each.built = switch_for(*each.source);
    if (!conditions_.empty()) out_.line("#if {}", fmt::join(conditions_, " && "));
    out_.raw((declarations_.empty() ? "" : "\n") + declarations_ +
             (functions_.empty() ? "" : "\n") + functions_);
    const std::string row = plan_.size() > 1 ? row_expression() : "0";
    out_.raw(open_namespaces(declared_.namespaces));
    if (entries_.size() > 1) {
      if (!plan_.empty()) write_plan();
      write_state();
      write_choose(row);
    }
    write_bundle(row);
    out_.raw(close_namespaces(declared_.namespaces));
    if (!context_.is_c && declared_.is_c && !declared_.c_linkage) {
      out_.line("namespace {0} {{\nextern \"C\" {1};\n{1} {{ return ::{2}{3}; }}\n}}", c_namespace,
                prototype(declared_, declared_.name), declared_.name, passed_);
    }
    if (!conditions_.empty()) out_.line("#endif");
  }

 private:
  /// Defines the macro, if no earlier variant has.
  std::string switch_for(const variant& each) {
    std::vector<std::string> own = conditions_at(each.declared.where);
    std::erase_if(
        own, [&](const std::string& one) { return std::ranges::count(conditions_, one) != 0; });
    if (own.empty() || &each == of_.last_resort()) return "";
    const std::string condition = fmt::format("{}", fmt::join(own, " && "));
    const auto [known, is_new] = context_.switches.try_emplace(
        condition, fmt::format("EC_IF_{}", context_.switches.size() + 1));
    if (is_new) {
      out_.line(
          "\n#if {0}\n#define {1}(then, otherwise) then\n#else\n#define {1}(then, otherwise) "
          "otherwise\n#endif",
          condition, known->second);
    }
    return known->second;
  }

  entry entry_for(const variant& each) {
    std::vector<std::string> on_cpu;
    std::vector<std::string> on_input;
    bool are_harmless = true;
    for (const clause& part : each.clauses) {
      if (!is_of_cpu_alone(part.as_formula)) {
        on_input.push_back(plain_code(part, each.around, context_.family, context_.used));
        if (!context_.is_c && !part.is_bool)
          on_input.back() = "static_cast<bool>(" + on_input.back() + ")";
        are_harmless = are_harmless && is_harmless(part.as_formula);
      } else if (!decided(part.as_formula, context_.family)) {
        on_cpu.push_back(cpu_condition(part.as_formula, context_.family, context_.used));
      }
    }
    has_table_ = has_table_ && are_harmless;
    return {&each, callee_for(each), fmt::format("{}", fmt::join(on_cpu, " && ")),
            on_input.empty() ? "" : test_for(each, on_input, are_harmless)};
  }

  std::string callee_for(const variant& each) {
    function written = each.declared;
    written.name = each.written_name();
    std::string body = declare_variant(written, declared_, context_.is_c, declarations_);
    if (each.target.empty()) return body;
    if (!each.copied.empty()) {
      const std::string own = out_.fresh_name(stem_ + "_copy");
      const std::string& scope = out_.shared_name("copy " + written.usr, own);
      if (scope == own)
        declarations_ += fmt::format("namespace {{ namespace {} {{\n{}}} }}\n", scope, each.copied);
      body = "::" + scope + absolute_prefix(written.namespaces) + written.name + written.arguments;
    }
    const std::string name = out_.fresh_name(stem_ + "_" + identifier(each.declared.name));
    functions_ +=
        fmt::format("{}static EC_CLONE(\"{}\") {}{} {{ {} }}\n{}",
                    open_namespaces(declared_.namespaces), each.target, prototype(declared_, name),
                    choose_suffix(), leave_by(body, true), close_namespaces(declared_.namespaces));
    return name;
  }

  /// Variants with the same clauses share a test.
  std::string test_for(const variant& each, const std::vector<std::string>& clauses,
                       bool are_harmless) {
    const std::string all = are_harmless && clauses.size() > 1
                                ? fmt::format("((({}) != 0))", fmt::join(clauses, ") != 0) & (("))
                                : fmt::format("({})", fmt::join(clauses, ") && ("));
    const auto named = [&](const std::string& name) {
      return function_for(name, "size_t", "ec_bit(" + all + " ? 1U : 0U)", each.declared,
                          each.around, declared_, context_.is_c);
    };
    const expression_function nameless = named("");
    const auto [known, is_new] = calls_.try_emplace(nameless.definition + nameless.call);
    if (is_new) {
      const expression_function made = named(fmt::format("{}_test_{}", stem_, tests_.size()));
      functions_ += made.definition;
      tests_.push_back(known->second = made.call);
    }
    return known->second;
  }

  std::string value_of(const measure& given, const std::string& name, const char* type) {
    const std::string code =
        plain_code(given.expression, given.around, context_.family, context_.used);
    const expression_function made =
        function_for(stem_ + name, type, fmt::format("({})({})", type, code), given.owner,
                     given.around, declared_, context_.is_c);
    out_.raw(made.definition);
    return made.call;
  }

  /// Writes a function for the row of the plan, and returns a call of it.
  std::string row_expression() {
    std::string body;
    bool has_ranges = false;
    for (std::size_t row = 0; row + 1 < plan_.size(); ++row) {
      std::vector<std::string> conditions;
      if (of_.key)
        conditions.push_back(
            fmt::format("key >= {0:#} && key <= {0:#}", plan_[row].key.value_or(0)));
      if (plan_[row + 1].key == plan_[row].key) {
        conditions.push_back(fmt::format("metric < {:#}F", plan_[row + 1].from));
        has_ranges = true;
      }
      body += fmt::format("  if ({}) return {};\n", fmt::join(conditions, " && "), row);
    }
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    if (of_.key)
      parameters.emplace_back("double key"),
          arguments.push_back(value_of(*of_.key, "_key", "double"));
    if (has_ranges && of_.metric)
      parameters.emplace_back("float metric"),
          arguments.push_back(value_of(*of_.metric, "_metric", "float"));
    out_.line("static inline unsigned {}_row({}) {{\n{}  return {};\n}}", stem_,
              fmt::join(parameters, ", "), body, plan_.size() - 1);
    return fmt::format("{}_row({})", stem_, fmt::join(arguments, ", "));
  }

  void write_plan() {
    out_.line("\n/* The plan: for each CPU and row, an order of the ranking below. */");
    out_.line("static const short {}_plan[EC_MODELS][{}][{}] = {{", stem_, plan_.size(),
              entries_.size());
    for (std::size_t model = 0; model < plan_[0].orders.size(); ++model) {
      out_.line("  {{");
      for (const plan_row& row : plan_) {
        const variant_order& order = row.orders[model];
        std::vector<long> padded(order.begin(), order.end());
        padded.resize(entries_.size(), -1);
        out_.line("    {{{}}},", fmt::join(padded, ", "));
      }
      out_.line("  }},");
    }
    out_.line("}};");
  }

  /// Since C++17 that is part of a pointer's type, and without it the call could not be a jump.
  [[nodiscard]] const char* choose_suffix() const {
    const auto is_noexcept = [](const variant& each) { return each.declared.is_noexcept; };
    return !context_.is_c && std::ranges::all_of(of_.variants, is_noexcept) ? " noexcept" : "";
  }

  void write_state() {
    const std::string choose = stem_ + "_choose";
    out_.line("\nstatic {} {}{};", has_table_ ? "EC_COLD" : "EC_APART",
              prototype(declared_, choose), choose_suffix());
    context_.is_c ? out_.line("typedef {};", prototype(declared_, stem_ + "_type"))
                  : out_.line("typedef decltype({}) {}_type;", choose, stem_);
    if (!has_table_) return out_.line("static EC_SHARED unsigned {}_open;", stem_);
    const std::size_t slots = std::max<std::size_t>(plan_.size(), 1) << tests_.size();
    // A plan's many slots start as null, since each pointer would cost the loader a relocation.
    out_.line("static {0}_type *EC_SHARED {0}_slots[{1}]{2};", stem_, slots,
              plan_.size() > 1
                  ? ""
                  : fmt::format(" = {{{}}}", fmt::join(std::vector(slots, choose), ", ")));
  }

  [[nodiscard]] std::string slot(const std::string& row) const {
    std::vector<std::string> terms;
    if (plan_.size() > 1) terms.push_back(fmt::format("{} * {}", row, 1U << tests_.size()));
    for (std::size_t i = tests_.size(); i-- > 0;)
      terms.push_back(i > 0 ? fmt::format("{} * {}", tests_[i], 1U << i) : tests_[i]);
    return fmt::format("{}_slots[{}]", stem_,
                       terms.empty() ? "0" : fmt::format("{}", fmt::join(terms, " + ")));
  }

  /// C cannot return a call that has no value.
  [[nodiscard]] std::string leave_by(const std::string& callee, bool is_last) const {
    if (declared_.result != "void") return fmt::format("return {}{};", callee, passed_);
    return is_last ? callee + passed_ + ";" : fmt::format("{{ {}{}; return; }}", callee, passed_);
  }

  void write_choose(const std::string& row) {
    const std::size_t count = entries_.size();
    out_.line("\nstatic {}{} {{", prototype(declared_, stem_ + "_choose"), choose_suffix());
    out_.line(
        "  static ec_standing ec_all[{}];\n  {}_type *ec_chosen = NULL;\n  unsigned ec_last = 0;",
        count, stem_);
    if (!plan_.empty())
      out_.line(
          "  const short *ec_order = ec_model() < EC_MODELS ? {}_plan[ec_model()][{}] : NULL;",
          stem_, row);
    out_.line("  if (!ec_is_ranked(ec_all, {})) {{ /* The ranking, best first. */", count);
    out_.line("    const ec_lists ec_given = ec_read_lists();");
    for (std::size_t i = 0; i < count; ++i) {
      const entry& each = entries_[i];
      out_.line("    ec_rank(&ec_given, ec_all + {}, {}, {});", i,
                string_literal("::" + each.source->declared.qualified_name()),
                each.source == of_.last_resort()
                    ? "EC_LAST_RESORT"
                    : each.if_built(each.on_cpu.empty() ? "1" : each.on_cpu, "0"));
    }
    if (!has_table_) {
      out_.line("    {}EC_STORE({}_open, ec_open_variants(ec_all, {}));",
                plan_.empty() ? "" : "if (ec_order == NULL) ", stem_, count);
    }
    out_.line(
        "  }}\n  while (ec_chosen == NULL) {{\n    switch (ec_next(ec_all, {}, {}, &ec_last)) {{",
        count, plan_.empty() ? "NULL" : "ec_order");
    std::string last_resort;
    for (std::size_t i = 0; i < count; ++i) {
      const entry& each = entries_[i];
      if (each.source == of_.last_resort()) {
        last_resort = each.callee;
      } else {
        out_.line("      case {}: {}ec_chosen = {}; break;", i,
                  each.on_input.empty() ? "" : "if (" + each.on_input + ") ",
                  each.if_built(each.callee, "NULL"));
      }
    }
    out_.line("      default: ec_chosen = {}; break;\n    }}\n  }}", last_resort);
    if (has_table_) out_.line("  EC_STORE({}, ec_chosen);", slot(row));
    out_.line("  {}\n}}", leave_by("ec_chosen", true));
  }

  void write_bundle(const std::string& row) {
    const std::string head =
        prototype(declared_, declared_.name) + (declared_.is_noexcept ? " noexcept" : "");
    if (!declared_.from_header) {
      out_.line("\n{}{}{};", linkage_of(declared_, context_.is_c),
                declared_.exported ? "__attribute__((visibility(\"default\"))) " : "", head);
    }
    out_.line("\n{}{} {{", tests_.empty() ? "" : "EC_ALIGNED ", head);
    std::string last = stem_ + "_choose";
    if (entries_.size() == 1) {
      last = entries_[0].callee;
    } else if (!has_table_) {
      write_chain();
    } else if (plan_.size() > 1) {
      out_.line("  {}_type *const ec_known = EC_LOAD({});", stem_, slot(row));
      out_.line("  if (EC_LIKELY(ec_known != NULL)) {}", leave_by("ec_known", false));
    } else {
      last = "EC_LOAD(" + slot(row) + ")";
    }
    out_.line("  {}\n}}", leave_by(last, true));
  }

  void write_chain() {
    out_.line("  const unsigned ec_open = EC_LOAD({}_open);", stem_);
    for (std::size_t i = 0; i < std::min(entries_.size(), most_in_chain); ++i) {
      const entry& each = entries_[i];
      out_.line("  if (EC_LIKELY((ec_open & {:#x}U) != 0{})) {}", 1U << i,
                each.on_input.empty() ? "" : " && " + each.on_input,
                leave_by(each.if_built(each.callee, stem_ + "_choose"), false));
    }
  }

  const bundle& of_;
  const function& declared_;
  const std::vector<plan_row>& plan_;
  dispatcher_context& context_;
  writer& out_;
  std::string stem_;
  std::string passed_;

  /// Of the `#if`s that the bundle itself is under.
  std::vector<std::string> conditions_ = conditions_at(declared_.where);
  std::vector<entry> entries_;
  std::string declarations_;
  std::string functions_;
  /// A call of each distinct test; and the same by what it means.
  std::vector<std::string> tests_;
  std::map<std::string, std::string> calls_;
  bool has_table_ = true;
};

}  // namespace

void write_dispatcher(const bundle& of, const std::vector<plan_row>& plan,
                      dispatcher_context& context, writer& out) {
  const std::vector<plan_row> none;
  dispatcher_writer(of, of.variants.size() > 1 ? plan : none, context, out).write();
}

}  // namespace ec::bundler
