#include "bundler/read/lowering.hpp"

#include <fmt/format.h>

#include <climits>

#include "base/cpu_levels.hpp"
#include "base/text.hpp"
#include "bundler/read/clones.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

/// A description that has one is of data that those ranks hold in parts.
const parameter* ranks_parameter(const variant& description) {
  for (const parameter& each : description.declared.parameters) {
    std::vector<std::string> words = detail::split(each.type, " &:");
    std::erase(words, "const");
    if (words == std::vector<std::string>{"ec", "ranks"}) return &each;
  }
  return nullptr;
}

/// `text` is for people.
void add_clause(variant& to, clause_class kind, const std::string& text, const std::string& code) {
  to.clauses.push_back({to.declared.where,
                        text,
                        code,
                        kind,
                        true,
                        {.op = operation::term, .type = {}, .key = code, .text = text}});
}

std::string leaving_buffers(const std::string& code) {
  return fmt::format("({}, {})", leave_buffers, code);
}

class lowered {
 public:
  /// Its rank is the description's plus `promotion`.
  lowered(const variant& description, std::string_view suffix, int promotion,
          const words& features = {})
      : made_(derived_variant(description, suffix, features)),
        call_(description_call(description.declared)) {
    made_.rank = static_cast<int>(std::clamp<long>(long{made_.rank} + promotion, INT_MIN, INT_MAX));
    made_.is_reference = made_.is_reference && suffix == "serial";
    // A body may turn out to need scalars only for some arguments.
    made_.may_decline = made_.may_decline || (suffix != "serial" && suffix != "mpi");
    made_.around.includes.insert("<ec/mapreduce.hpp>");
    const parameter* ranks = ranks_parameter(description);
    if (ranks == nullptr) return;
    made_.around.includes.insert("<ec/detail/mapreduce/lower_ranks.hpp>");
    if (suffix == "serial" && description.clauses.empty()) return;
    const std::string test = ranks->name + (suffix == "mpi" ? ".size() > 1" : ".size() == 1");
    add_clause(made_, clause_class::input, test, test);
  }

  /// `function` is given the description, and then `more`.
  lowered& needs(clause_class kind, const std::string& text, std::string_view function,
                 std::string_view more = {}) {
    add_clause(
        made_, kind, text,
        leaving_buffers(fmt::format("::ec::detail::mapreduce::{}({}{})", function, call_, more)));
    return *this;
  }

  variant runs(std::string_view function, std::string_view more) {
    made_.declared.takes_context = more.ends_with("ec_context");
    made_.body = fmt::format("return ::ec::detail::mapreduce::{}<{}>({}{});", function,
                             made_.declared.result,
                             function == "on_device" ? leaving_buffers(call_) : call_, more);
    return std::move(made_);
  }

  /// Tests the description's own clauses as it runs, where the ranks can compare what they found.
  variant runs_if_all_agree(const variant& description, const std::string& ranks) {
    std::string test = "true";
    for (const clause& each : description.clauses)
      test += fmt::format(" && ::ec::detail::mapreduce::meets(({}), ec_held)", each.code);
    made_.clauses.erase(made_.clauses.begin(), made_.clauses.end() - 1);
    made_.may_decline = true;
    made_.body = fmt::format(
        "return ::ec::detail::mapreduce::on_ranks_if<{}>([&] {{ return {}; }}, {}, "
        "[&](::ec::detail::lease& ec_held) {{ return {}; }});",
        made_.declared.result, call_, ranks, test);
    return std::move(made_);
  }

 private:
  variant made_;
  std::string call_;
};

/// A generator is one variant, with one more clause: that its kernel has been compiled.
variant generated(variant made) {
  const std::string call = description_call(made.declared);
  add_clause(made, clause_class::resource, "a kernel for these values",
             fmt::format("::ec::detail::specialize::need_for({})", call));
  made.traits.emplace_back(detail::generator_trait);
  made.declared.takes_context = true;
  made.body = fmt::format("return ::ec::detail::specialize::run<{}>({}, ec_context);",
                          made.declared.result, call);
  return made;
}

}  // namespace

std::vector<variant> lower(const variant& description, std::string_view triple) {
  if (description.is_generator) return {generated(description)};
  using enum clause_class;
  const auto on = [](std::string_view name) {
    return fmt::format(", ::ec::detail::cpu_level::{}", name);
  };
  std::vector<variant> all{lowered(description, "serial", 0).runs("on_host", on("plain")),
                           lowered(description, "threads", 1)
                               .needs(input, "enough work for threads", "is_worth_threads")
                               .needs(resource, "lowering to ec::cores(2)", "threads_for")
                               .runs("on_threads", ", ec_context")};
  if (const parameter* ranks = ranks_parameter(description)) {
    all[0] = lowered(description, "serial", 0).runs("on_ranks", ", " + ranks->name);
    // With no clauses both make the same exchange, so the ranks need not agree on which to take.
    all.push_back(description.clauses.empty()
                      ? lowered(description, "mpi", 2)
                            .needs(resource, "lowering to ec::cores(1)", "cores_for_part")
                            .runs("on_ranks", ", " + ranks->name + ", ec_context")
                      : lowered(description, "mpi", 2).runs_if_all_agree(description, ranks->name));
  }
  for (const auto& [level, name, family, target] : detail::cpu_levels) {
    if (!triple.starts_with(family == detail::architecture::x86 ? "x86_64" : "aarch64")) continue;
    words features;
    for (const auto& feature : detail::features_named(target)) features.emplace_back(feature.name);
    all.push_back(
        lowered(description, name, 0, features)
            .needs(input, "elements >= 16", "has_elements", ", ::ec::detail::mapreduce::pack_size")
            .needs(resource, "lowering to vectors", "vectors_for")
            .runs("on_host", on(name)));
  }
  // The transfers seldom pay, so these wait for a plan to show that they do.
  for (const char* kind : {"opencl", "cuda"}) {
    const std::string language = fmt::format(", ::ec::mr::language::{}", kind);
    all.push_back(
        lowered(description, kind, -1)
            .needs(input, "elements >= 1", "has_elements", ", 1")
            .needs(resource, fmt::format("lowering to ec::{}()", kind), "device_for", language)
            .runs("on_device", language + ", ec_context"));
    all.back().on_device = true;
  }
  all.push_back(
      lowered(description, "everywhere", -2)
          .needs(input, "elements >= 16", "has_elements", ", ::ec::detail::mapreduce::pack_size")
          .needs(resource, "lowering to cores and devices", "everywhere_for")
          .runs("on_everything", ", ec_context"));
  all.back().on_device = true;
  return all;
}

}  // namespace ec::bundler
