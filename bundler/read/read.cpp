#include "bundler/read/read.hpp"

#include <fmt/format.h>

#include <future>

#include "base/text.hpp"
#include "base/thread.hpp"
#include "bundler/files.hpp"
#include "bundler/read/agreement.hpp"
#include "bundler/read/clauses.hpp"
#include "bundler/read/complaints.hpp"
#include "bundler/read/descriptions.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/helpers.hpp"
#include "bundler/read/leaks.hpp"
#include "bundler/read/lowering.hpp"
#include "bundler/read/reach.hpp"
#include "bundler/read/targets.hpp"
#include "bundler/read/templates.hpp"
#include "bundler/read/toolchain.hpp"

namespace ec::bundler {
namespace {

constexpr std::size_t fit_round = 0;
constexpr std::size_t clause_round = 1;

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

/// Something for the model, and the declaration that it comes from.
template <class Entity>
struct pending {
  const marked_function* marked;
  Entity entity;
  std::size_t ticket = 0;
  /// Of a template, the specialisation.
  cursor instance{};
};

/// One translation unit, and what is known of it before it is parsed.
struct unit_facts {
  std::span<const std::string> files;
  const compile_flags& flags;
  const std::set<std::string>& given;
  /// The features that the generated file may use, and what these flags add to those.
  feature_names baseline;
  instruction_set wider;
  /// Nothing if the compiler has not given one.
  std::shared_future<std::optional<listing>> listed;
};

class reader {
 public:
  /// `parsing` may have more flags than the unit's own.
  reader(const unit_facts& facts, const compile_flags& parsing)
      : facts_(facts), probes_(parsing.is_c) {
    const std::array<unit::round, 2> rounds{
        [&](unit& parsed) { return ask_about_templates(parsed); },
        [&](unit& parsed) { return ask_about_clauses(parsed); }};
    unit parsed(facts.files, parsing, rounds);
    finish(parsed);
  }

  program result;
  diagnostics found;
  /// Between what libclang and the compiler see.
  diagnostics differences;

 private:
  /// Finds the annotated functions, and asks which overloads each template fits.
  std::string ask_about_templates(unit& parsed) {
    marked_ = find_marked(parsed, facts_.given, found);
    if (const auto& listed = facts_.listed.get()) {
      view_.emplace(*listed, facts_.flags);
      differences = view_->reconcile(marked_, facts_.given);
    }
    for (const marked_function& marked : marked_) {
      if (const auto played = check_role(parsed, marked, found)) admit(parsed, marked, *played);
    }
    std::string code = marked_.empty() ? "" : probes_.prelude();
    for (std::size_t t = 0; t < templates_.size(); ++t) {
      const variant& generic = templates_[t].entity;
      for (const std::size_t b : overloads_for(generic)) {
        const std::string name = fmt::format("ec_fit_{}_{}", t, b);
        const function& overload = bundles_[b].entity.declared;
        code += generic.is_description
                    ? call_probe(name, generic.declared, overload)
                    : fit_probe(name, declaration_of(templates_[t]), generic.declared, overload);
      }
    }
    return code;
  }

  /// Makes a variant of each specialisation, and asks about every expression.
  std::string ask_about_clauses(unit& parsed) {
    if (!templates_.empty()) specialise(declared_in_round(parsed, fit_round));
    for (auto& each : bundles_) {
      if (each.entity.given)
        each.ticket = probes_.ask(*each.marked, each.entity.declared, {}, found);
    }
    for (auto& each : variants_) {
      if (each.entity.is_description && adopt_result(each.entity) && each.entity.given) {
        probes_.ask_lowering(each.entity);
      }
      each.ticket =
          probes_.ask(*each.marked, each.entity.declared, each.entity.around.declarations, found);
    }
    return marked_.empty() ? "" : probes_.code();
  }

  void finish(unit& parsed) {
    header_map headers(parsed);
    result.dependencies = headers.files();
    const complaints said = gather_complaints(parsed, clause_round, facts_.files.front());
    if (said.in_source.failed()) {  // Anything else would be an echo of these.
      found = said.in_source;
      differences = {};
      return;
    }
    if (!view_ && said.target_pragma) {
      found.error(*said.target_pragma,
                  "only g++ can say what '#pragma GCC target' covers, and ecbundle has none to "
                  "ask; name it with --compiler, or use [[gnu::target]]");
    }
    for (const probe_complaint& each : said.in_probes) probes_.blame(each, found);
    const std::vector<probe_result> answers = probes_.answers(parsed, clause_round, found);
    definition_reader definitions(parsed, facts_.flags, facts_.given, result.definitions);
    definitions.add_given();
    read_reach(parsed, facts_.given, definitions, result.reach);
    clause_reader clauses{parsed, headers, definitions, found};
    for (auto& [marked, read, ticket, instance] : bundles_) {
      if (read.given) {
        clauses.read(answers[ticket], read);
        read.in_place = read_in_place(*marked, read.declared, found);
      }
      read.baseline = facts_.baseline;
      // One that was not given may be extended.
      if (read.given || read.declared.from_header) include_types(parsed, *marked, headers, read);
      read.unbindable = unbindable_types(parsed, marked->declarations.front().type());
      result.bundles.push_back(std::move(read));
    }
    for (auto& [marked, read, ticket, instance] : variants_) {
      clauses.read(answers[ticket], read);
      add_targets(*marked, instance, read);
      if (read.declared.from_header) read.around.includes.insert(read.declared.where.file);
      if (read.is_description) {
        check_lifetimes(parsed, *marked, read, found);
        std::ranges::move(lower(read, target_triple(parsed)), std::back_inserter(result.variants));
      } else {
        result.variants.push_back(std::move(read));
      }
    }
    for (auto& [marked, read, ticket, instance] : helpers_) {
      read_helper(parsed, headers, *marked, read, found);
      if (read.serves == purpose::strategy && is_compiled_here(read.declared) &&
          !facts_.wider.empty()) {
        found.error(
            read.declared.where,
            fmt::format("strategy '{}' runs on every CPU, but its file is built for a wider "
                        "instruction set than the wrapper; move it to another",
                        read.declared.name));
      }
      result.helpers.push_back(std::move(read));
    }
  }

  static const cursor& declaration_of(const pending<variant>& generic) {
    const annotation* clauses = generic.marked->find("EC_REQUIRES");
    return (clauses != nullptr ? *clauses : naming_annotation(*generic.marked)).declaration;
  }

  /// The positions in `bundles_` of those that it names.
  std::vector<std::size_t> overloads_for(const variant& named) {
    const auto name = look_up(named.bundle_name, named.declared.namespaces, bundle_names_);
    std::vector<std::size_t> positions;
    for (std::size_t b = 0; b < bundles_.size(); ++b) {
      if (bundles_[b].entity.declared.qualified_name() == name) positions.push_back(b);
    }
    return positions;
  }

  /// A description's variants return what its bundle does. False if no overload has its parameters.
  bool adopt_result(variant& description) {
    function& declared = description.declared;
    declared.result = "auto";
    for (const std::size_t b : overloads_for(description)) {
      const function& overload = bundles_[b].entity.declared;
      if (overload.parameter_types() != declared.parameter_types()) continue;
      declared.result = overload.result;
      return true;
    }
    return false;
  }

  void admit(unit& parsed, const marked_function& marked, role played) {
    function declared = describe(parsed, marked, played);
    const bool given = facts_.given.contains(declared.where.file);
    const annotation& naming = naming_annotation(marked);
    if (played == role::bundle) {
      bundle_names_.insert(declared.qualified_name());
      bundles_.push_back(
          {&marked, {std::move(declared), given, without_blanks(naming.text), naming.locate(0)}});
      return;
    }
    if (played == role::helper) {
      helper read;
      read.declared = std::move(declared);
      read.serves = naming.macro == "EC_ADAPTER" ? purpose::adapter
                    : naming.macro == "EC_CHECK" ? purpose::check
                                                 : purpose::strategy;
      read.target = without_blanks(naming.text);
      read.target_at = naming.locate(0);
      if (given && parsed.is_c) {
        return found.error(naming.at.where, fmt::format("{} needs C++; move '{}' to a C++ file",
                                                        naming.macro, read.declared.name));
      }
      if (given) helpers_.push_back({&marked, std::move(read)});
      return;
    }
    variant read;
    read.declared = std::move(declared);
    read.bundle_name = without_blanks(naming.text);
    read.bundle_name_at = naming.locate(0);
    read.given = given;
    read.found_in = facts_.files.front();
    read.is_generator = naming.macro == "EC_GENERATOR";
    read.is_description = read.is_generator || naming.macro == "EC_MAPREDUCE";
    read.may_decline = marked.find("EC_MAY_DECLINE") != nullptr;
    if (parsed.is_c && (read.is_description || read.may_decline)) {
      return found.error(
          naming.at.where,
          fmt::format("{} needs C++, and '{}' is read as C",
                      read.may_decline ? "EC_MAY_DECLINE" : naming.macro, read.declared.name));
    }
    read.is_reference = marked.find("EC_REFERENCE") != nullptr;
    for (const annotation& used : marked.annotations) {
      if (used.macro != "EC_TRAITS") continue;
      std::ranges::copy(detail::split(used.text, ","), std::back_inserter(read.traits));
    }
    (read.declared.is_template ? templates_ : variants_).push_back({&marked, std::move(read)});
  }

  void specialise(const std::map<std::string, cursor>& probes) {
    for (std::size_t t = 0; t < templates_.size(); ++t) {
      const cursor& generic = declaration_of(templates_[t]);
      for (std::size_t b = 0; b < bundles_.size(); ++b) {
        const auto probe = probes.find(fmt::format("ec_fit_{}_{}", t, b));
        const auto chosen = probe != probes.end() ? fitted(probe->second, generic) : std::nullopt;
        if (!chosen) continue;
        variants_.emplace_back(templates_[t]).instance = *chosen;
        variant& made = variants_.back().entity;
        read_signature(*chosen, role::variant, made.declared);
        made.around.declarations = template_bindings(generic, *chosen);
      }
      // The template itself goes along with no signature, so that one that fits nothing is noticed.
      result.variants.push_back(templates_[t].entity);
    }
  }

  /// A bundle in a source file is declared anew in the generated one, which needs its types.
  void include_types(unit& parsed, const marked_function& marked, header_map& headers,
                     bundle& read) {
    if (read.declared.from_header) {
      read.around.includes.insert(read.declared.where.file);
    } else if (const auto hidden =
                   headers.add_type(marked.declarations.front().type(), read.around.includes)) {
      found.error(read.declared.where,
                  fmt::format("bundle '{}' uses the type '{}', which is declared only in a source "
                              "file; move it to a header",
                              read.declared.name, hidden->name()),
                  {{parsed.locate(hidden->location()).where, "declared here"}});
    }
  }

  /// The generated file compiles what is inline.
  static bool is_compiled_here(const function& declared) {
    return declared.is_defined && !declared.from_header;
  }

  void add_targets(const marked_function& marked, const cursor& instance, variant& read) {
    words targets = view_ ? view_->targets_of(marked) : words();
    const auto add = [&](const words& more) {
      targets.insert(targets.end(), more.begin(), more.end());
    };
    for (const cursor& declared : marked.declarations) add(attribute_targets(declared));
    if (instance.valid()) add(attribute_targets(instance));
    // One that is only declared here is taken to be defined under the same flags.
    const bool has_file_flags =
        !read.declared.from_header &&
        (read.declared.is_defined || is_source_file(read.declared.where.file));
    feature_names features =
        compiled_features(read.declared, targets, has_file_flags ? facts_.wider : instruction_set(),
                          facts_.flags, found);
    feature_names in_force = features;
    in_force.insert(facts_.baseline.begin(), facts_.baseline.end());
    check_vector_passing(instance.valid() ? instance : marked.declarations.back(), read.declared,
                         in_force, facts_.baseline, found);
    if (const annotation* highway = marked.find("EC_HIGHWAY_TARGET"))
      features.merge(named_by_target(highway_target(highway->text)));

    std::vector<clause> added = feature_clauses(features, targets, read.declared.where);
    std::erase_if(added, [&](const clause& feature) {
      return std::ranges::count(read.clauses, feature.text, &clause::text) != 0;
    });
    read.clauses.insert(read.clauses.begin(), added.begin(), added.end());
  }

  const unit_facts& facts_;
  std::optional<compiler_view> view_;
  std::vector<marked_function> marked_;
  std::vector<pending<bundle>> bundles_;
  std::set<std::string> bundle_names_;
  std::vector<pending<variant>> templates_;
  std::vector<pending<variant>> variants_;
  std::vector<pending<helper>> helpers_;
  probe_file probes_;
};

/// Reports to `found` if the compiler does not give one.
std::optional<listing> listing_for(const unit_facts& facts, diagnostics& found) {
  const compile_flags& flags = facts.flags;
  if (flags.compiler.empty() || is_cuda_file(facts.files.front())) return std::nullopt;
  try {
    return list_declarations(facts.files, flags, facts.given);
  } catch (const fatal_error& failure) {
    const bool can_run = facts_of(flags) != nullptr;
    found.add({{facts.files.front()},
               flags.is_assumed ? severity::note
               : can_run        ? severity::error
                                : severity::warning,
               fmt::format("ecbundle cannot check that {} sees the same variants as it does: {}{}",
                           flags.compiler, failure.what(),
                           flags.is_assumed ? "; name your compiler with --compiler" : ""),
               {}});
    return std::nullopt;
  }
}

}  // namespace

program read_unit(std::span<const std::string> files, const compile_flags& flags,
                  const std::set<std::string>& given, const run_context& run, diagnostics& found) {
  diagnostics of_compiler;
  unit_facts facts{files, flags, given, {}, {}, {}};
  const instruction_set baseline = enabled_by_flags(run.wrapper);
  facts.baseline = with_all_foundations(baseline.features);
  if (!is_cuda_file(files.front())) facts.wider = enabled_by_flags(flags).without(baseline);
  // The compiler's preprocessor runs while libclang parses.
  facts.listed = std::async([&] { return listing_for(facts, of_compiler); });
  auto read = std::make_unique<reader>(facts, flags);
  facts.listed.wait();

  // Most differences come from a test of `__GNUC__`, which clang gives as 4. It can give g++'s own
  // version, but some system headers then use what clang lacks, so this is not the first resort.
  if (const compiler_facts* compiler = facts_of(flags);
      !read->differences.empty() && !compiler->is_clang) {
    compile_flags as_gcc = flags;
    as_gcc.flags.push_back("-fgnuc-version=" + compiler->gnu_version);
    auto again = std::make_unique<reader>(facts, as_gcc);
    if (again->differences.empty() && !again->found.failed()) read = std::move(again);
  }
  found.append(read->found);
  if (found.failed()) return std::move(read->result);  // Anything more would be an echo.
  found.append(read->differences);
  found.append(of_compiler);

  static const listing none;
  const listing& listed = facts.listed.get() ? *facts.listed.get() : none;
  if (is_source_file(files.front()) && (!facts.wider.empty() || listed.far_reaching_pragma)) {
    words others = run.sources;
    std::erase(others, files.front());
    check_leaks({files.front(), flags, facts.wider, listed}, run.wrapper, others, found);
  }
  return std::move(read->result);
}

}  // namespace ec::bundler
