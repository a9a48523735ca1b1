#include "bundler/read/probes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "base/cpu_table.hpp"
#include "base/text.hpp"
#include "bundler/read/descriptions.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/members.hpp"
#include "bundler/read/tokens.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

// An array of `ec_item` splits a list at the right commas, which only a C++ parser can find, and
// leaves each expression its own type.
constexpr std::string_view preamble = R"(
struct ec_item { template <class T> ec_item(const T& value) requires requires { value ? 1 : 0; }; };
)";

constexpr std::string_view c_preamble = R"(
#pragma clang diagnostic error "-Wimplicit-function-declaration"
typedef _Bool ec_item;
enum ec__cpu_feature { ec_feature };
const char* ec__setting(const char*);
enum ec__cores_need { ec_cores } ec__cores(__SIZE_TYPE__, ...);
enum ec__counted_need { ec_counted } ec__resource(const char*, ...);
static const __SIZE_TYPE__ ec__all = -1;
)";

std::string c_features() {
  std::vector<std::string_view> names;
  for (const auto& feature : detail::cpu_table) names.push_back(feature.name);
  return fmt::format(
      "extern const struct ec__cpu_features {{ enum ec__cpu_feature {}; }} ec__cpu;\n",
      fmt::join(names, ", "));
}

/// Every token keeps its offset.
std::string in_c(std::string_view text) {
  std::string code;
  while (!text.empty()) {
    const std::string_view token = next_token(text);
    const bool is_ours = token == "ec" && text.starts_with("::");
    if (is_ours && code.ends_with("::")) code.replace(code.size() - 2, 2, "  ");
    code += is_ours ? c_prefix : token;
    text.remove_prefix(is_ours ? 2 : 0);
  }
  return code;
}

std::string c_parameters(const function& declared) {
  std::vector<std::string> list;
  for (const parameter& each : declared.parameters)
    list.push_back(declarator(each.spelled, each.name));
  return list.empty() ? "void" : fmt::format("{}", fmt::join(list, ", "));
}

/// The head of a probe for a template as written. Nothing is known of a type that depends on its
/// parameters, so a parameter of the probe's own stands for each.
std::string generic_head(function declared, const std::string& name) {
  using enum template_parameter::form;
  std::vector<std::string> list;
  if (!declared.member.template_parameters.empty())
    list.push_back(fmt::format("class {}", class_name));
  for (const template_parameter& each : declared.all_template_parameters()) {
    if (each.is_invented()) continue;
    list.push_back(fmt::format("{}{} {}",
                               each.is == type    ? "class"
                               : each.is == value ? "auto"
                                                  : "template <class...> class",
                               each.is_pack ? "..." : "", each.name));
  }
  for (parameter& each : declared.parameters) {
    if (!each.is_dependent) continue;
    each.type = "ec_type_of_" + each.name;
    each.passed = passing::value;
    list.push_back((each.is_pack() ? "class... " : "class ") + each.type);
    if (each.is_pack()) each.name.insert(0, "...");
  }
  return fmt::format("template <{}>\nvoid {}({})", fmt::join(list, ", "), name,
                     observed_parameters(declared));
}

/// A member's probe stands outside its class, but what is generated will not.
bool is_about_access(const std::string& complaint) {
  return complaint.find("' is a private member of") != std::string::npos ||
         complaint.find("' is a protected member of") != std::string::npos;
}

bool holds_expressions(const annotation& used) {
  return std::ranges::count(std::array<std::string_view, 5>{"EC_REQUIRES", "EC_RANK", "EC_METRIC",
                                                            "EC_PLAN_KEY", "EC_TOLERANCE"},
                            used.macro) != 0;
}

/// The expression that one element of the array was made from.
cursor item_of(const cursor& element) {
  cursor item = element.class_name() == "ec_item" ? element.stripped().arguments().at(0) : element;
  while (item.is(CXCursor_UnexposedExpr) && item.transparent_operand())
    item = item.children().front();
  return item;
}

/// The text between the first pair of single quotes.
std::string first_quoted(const std::string& text) {
  const auto open = text.find('\'') + 1;
  return text.substr(open, text.find('\'', open) - open);
}

std::string reword(std::string complaint, const function& declared) {
  boost::replace_all(complaint, c_prefix, "ec::");
  if (declared.is_c && complaint.find(" undeclared ") != std::string::npos &&
      first_quoted(complaint).starts_with("ec::")) {
    return fmt::format("C has ec::cpu, ec::setting, ec::cores and ec::resource, but no '{}'",
                       first_quoted(complaint));
  }
  if (declared.is_c && complaint.starts_with("initializing 'const ec_item'"))
    return "this value is neither a condition nor a number";
  if (complaint.find("ec_item'") != std::string::npos) {
    return fmt::format("a value of type '{}' is neither a condition nor a number",
                       first_quoted(complaint));
  }
  if (complaint.starts_with("no member named") &&
      complaint.find("ec::cpu_features") != std::string::npos) {
    std::vector<std::string> features;
    for (const auto& feature : detail::cpu_table) features.emplace_back(feature.name);
    const std::string name = first_quoted(complaint);
    return fmt::format("unknown CPU feature '{}'{}", name, detail::suggestion(name, features));
  }
  if (complaint.starts_with("invalid use of 'this'"))
    return fmt::format("'{}' has no object, so there is no 'this'", declared.name);
  if (complaint.starts_with("use of undeclared identifier") &&
      complaint.find("did you mean") == std::string::npos) {
    std::vector<std::string> names;
    for (const parameter& each : declared.declared_parameters())
      if (!each.name.starts_with("ec_argument_")) names.push_back(each.name);
    if (names.empty()) {
      return fmt::format("{}; '{}' has no {}parameters", complaint, declared.name,
                         declared.declared_parameters().empty() ? "" : "named ");
    }
    return fmt::format("{}{} (the parameters of '{}' are: {})", complaint,
                       detail::suggestion(first_quoted(complaint), names), declared.name,
                       fmt::join(names, ", "));
  }
  return complaint;
}

void collect(const cursor& declared, std::map<std::string, cursor>& into) {
  if (declared.is(CXCursor_Namespace)) {
    for (const cursor& each : declared.children()) collect(each, into);
  } else if (declared.is(CXCursor_VarDecl) || declared.is(CXCursor_FunctionDecl) ||
             declared.is(CXCursor_FunctionTemplate)) {
    into.emplace(declared.name(), declared);
  }
}

std::string too_deep() {
  return fmt::format("this expression nests more than {} deep; call a function from a header",
                     max_clause_depth);
}

bool nests_too_deep(const cursor& expression) {
  std::vector<cursor> level{expression};
  for (std::size_t depth = 0; depth <= max_clause_depth && !level.empty(); ++depth) {
    std::vector<cursor> below;
    for (const cursor& node : level) std::ranges::copy(node.children(), std::back_inserter(below));
    level = std::move(below);
  }
  return !level.empty();
}

/// Why clang is not to be given this text, or nothing: it would leave the braces that a probe puts
/// round it, or plainly nests too deep. What nests in other ways is found once it is parsed.
std::string fault_in(const annotation& used) {
  int braces = 0;
  std::size_t brackets = 0;
  std::size_t operators_in_a_row = 0;
  for (std::string_view text = used.text; !text.empty() && braces >= 0;) {
    const char first = next_token(text).front();
    const auto is_among = [&](std::string_view set) {
      return set.find(first) != std::string_view::npos;
    };
    braces += first == '{' ? 1 : first == '}' ? -1 : 0;
    if (is_among("([{")) ++brackets;
    if (is_among(")]}") && brackets > 0) --brackets;
    if (first != ' ') operators_in_a_row = is_among("!~+-*&") ? operators_in_a_row + 1 : 0;
    if (brackets + operators_in_a_row > max_clause_depth) return too_deep();
  }
  return braces == 0 ? ""
                     : fmt::format("this {} is not a list of expressions: its braces do not match",
                                   used.macro);
}

/// The initialisers of each array that a probe function declares, in order.
std::vector<std::vector<cursor>> lists_in(const cursor& probe) {
  std::vector<std::vector<cursor>> lists;
  for (const cursor& statement : probe.children().back().children()) {
    lists.push_back(statement.children().front().children().back().stripped().children());
  }
  return lists;
}

}  // namespace

probe_file::probe_file(bool is_c) : is_c_(is_c), code_(is_c ? c_preamble : preamble) {
  if (is_c) code_ += c_features();
}

std::string probe_file::prelude() const {
  return is_c_ ? "" : "#include <ec/bundle.hpp>\n#include <ec/detail/parameters.hpp>\n";
}

std::size_t probe_file::ask(const marked_function& marked, const function& declared,
                            const std::vector<std::string>& bindings, diagnostics& found) {
  const std::size_t ticket = questions_.size();
  question& asked =
      questions_.emplace_back(question{static_cast<unsigned>(code_.size()), declared, {}});
  if (!is_c_) {
    code_ += fmt::format("{}namespace ec_scope_{} {{\n{}\n", open_namespaces(declared.namespaces),
                         ticket, fmt::join(bindings, "\n"));
  }
  if (declared.is_member() && (!declared.is_generic || declared.member.template_parameters.empty()))
    code_ += fmt::format("using {} = {};\n", class_name, declared.member.type);
  const std::string name = fmt::format("ec_probe_{}", ticket);
  code_ += declared.is_generic
               ? generic_head(declared, name)
               : fmt::format("void {}({})", name,
                             is_c_ ? c_parameters(declared) : observed_parameters(declared));
  code_ += " {\nconst int ec_copying[] = {1";
  for (const parameter& each : declared.parameters) {
    code_ += each.passed == passing::value && !is_c_ && !each.is_dependent
                 ? fmt::format(
                       ", __is_constructible({0}, {0}&) + __is_trivially_constructible({0}, {0}&)",
                       type_specifier(each.type))
                 : ", 2";
  }
  code_ += "};\n";
  const marked_function& seen =
      declared.is_member() ? members_.emplace_back(seen_from_outside(marked, declared)) : marked;
  for (const annotation& used : seen.annotations) {
    if (!holds_expressions(used) || (declared.is_generic && used.macro == "EC_METRIC")) continue;
    if (std::string fault = fault_in(used); !fault.empty()) {
      found.error(used.at.where, std::move(fault));
      continue;
    }
    code_ += fmt::format("const ec_item ec_items_{}[] = {{1, ", asked.annotations.size());
    asked.annotations.push_back({&used, static_cast<unsigned>(code_.size())});
    code_ += (is_c_ ? in_c(used.text) : used.text) + "};\n";
  }
  code_ += (is_c_ ? "}\n" : "}}\n") + close_namespaces(declared.namespaces);
  return ticket;
}

void probe_file::ask_why_not(const instance_name& named, const function& generic) {
  questions_.push_back({.begin = static_cast<unsigned>(code_.size()),
                        .declared = generic,
                        .annotations = {},
                        .missing = named});
  code_ += fmt::format("{}template <class U> void ec_missing_{}(U u) {{ u(&{}); }}\n{}",
                       open_namespaces(generic.namespaces), questions_.size(), named.whole,
                       close_namespaces(generic.namespaces));
}

void probe_file::ask_lowering(const variant& description) {
  const function& declared = description.declared;
  questions_.push_back(
      {static_cast<unsigned>(code_.size()), declared, {}, true, description.is_generator});
  code_ += fmt::format("void ec_lowering_{}({}) {{ ::ec::detail::{}::try_out<{}>({}); }}\n",
                       questions_.size(), observed_parameters(declared),
                       description.is_generator ? "specialize" : "mapreduce", declared.result,
                       description_call(declared));
}

void probe_file::blame(const probe_complaint& said, diagnostics& found) {
  const auto& [offset, complaint, cause] = said;
  const auto after = std::ranges::upper_bound(questions_, offset, {}, &question::begin);
  if (after == questions_.begin()) {
    found.error({}, "these flags or macros keep ecbundle from trying clauses out: " + complaint);
    return;
  }
  question& asked = after[-1];
  const bool is_in_clause = !asked.annotations.empty() && offset >= asked.annotations.front().begin;
  if (asked.declared.is_member() && is_about_access(complaint) && (is_in_clause || asked.missing))
    return;
  if (std::exchange(asked.failed, true)) return;  // The rest are likely to be echoes.
  if (const auto& named = asked.missing)
    return found.error(named->source->locate(named->offset), "in EC_INSTANCES: " + complaint);
  if (asked.is_generator) {
    const bool lacks_header = complaint.starts_with("no member named 'specialize'");
    found.error(cause.value_or(asked.declared.where),
                fmt::format("generator '{}' cannot be used: {}", asked.declared.name,
                            lacks_header ? "it needs <ec/specialize.hpp>" : abridged(complaint)));
    return;
  }
  if (asked.is_lowering) {
    const bool is_foreseen = complaint.starts_with("static assertion");
    found.error(
        cause.value_or(asked.declared.where),
        fmt::format("description '{}' cannot be lowered: {}{}", asked.declared.name,
                    abridged(complaint),
                    is_foreseen ? ""
                                : "; a body with auto parameters also gets packs and symbols, so "
                                  "use the functions of ec::mr, or name its parameters' types"));
    return;
  }
  for (const probed_annotation& probed : std::views::reverse(asked.annotations)) {
    if (probed.begin > offset) continue;
    found.error(probed.source->locate(offset - probed.begin),
                fmt::format("in {}: {}", probed.source->macro, reword(complaint, asked.declared)));
    return;
  }
  found.error(asked.declared.where,
              fmt::format("the generated file cannot name the parameter types of '{}': {}; give "
                          "them public names in a header",
                          asked.declared.name, complaint));
}

std::vector<probe_result> probe_file::answers(unit& parsed, std::size_t round, diagnostics& found) {
  const auto probes = declared_in_round(parsed, round);
  std::vector<probe_result> results(questions_.size());
  for (std::size_t ticket = 0; ticket < questions_.size(); ++ticket) {
    const question& asked = questions_[ticket];
    if (const auto& named = asked.missing; named && !asked.failed) {
      found.error(named->source->locate(named->offset),
                  fmt::format("in EC_INSTANCES: '{}' is not one instance of '{}'; give all its "
                              "template arguments, and only such as meet its constraints",
                              named->written, asked.declared.qualified_name()));
    }
    const auto probe = probes.find(fmt::format("ec_probe_{}", ticket));
    if (asked.failed || probe == probes.end()) continue;
    const auto lists = lists_in(probe->second);
    if (lists.size() != asked.annotations.size() + 1) {
      throw fatal_error(fmt::format("an annotation of '{}' is not a list of expressions",
                                    asked.declared.qualified_name()));
    }
    // Each list starts with a 1, so that it is never empty.
    for (const cursor& flag : std::span(lists.front()).subspan(1)) {
      const constant_value level = flag.evaluate().value_or(std::uint64_t{0});
      results[ticket].copies.push_back(static_cast<copying>(std::get<std::uint64_t>(level)));
    }
    for (std::size_t i = 0; i < asked.annotations.size(); ++i) {
      probed_annotation& answer = results[ticket].annotations.emplace_back(asked.annotations[i]);
      answer.parameters = parameters_of(probe->second);
      for (const cursor& element : std::span(lists[i + 1]).subspan(1)) {
        if (nests_too_deep(element)) {
          found.error(answer.source->at.where, too_deep());
        } else {
          answer.items.push_back(item_of(element));
        }
      }
    }
  }
  return results;
}

std::map<std::string, cursor> declared_in_round(unit& parsed, std::size_t round) {
  std::map<std::string, cursor> declared;
  const std::vector<cursor> top = parsed.root().children();
  // Rounds come last, so the search can stop at the user's code.
  for (const cursor& each : std::views::reverse(top)) {
    const position at = parsed.locate(each.location());
    if (!at.where.file.empty()) break;
    if (parsed.is_round(at.file, round)) collect(each, declared);
  }
  return declared;
}

}  // namespace ec::bundler
