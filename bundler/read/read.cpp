#include "bundler/read/read.hpp"

#include <fmt/format.h>

#include <future>

#include "base/text.hpp"
#include "base/thread.hpp"
#include "bundler/files.hpp"
#include "bundler/generic.hpp"
#include "bundler/read/agreement.hpp"
#include "bundler/read/clauses.hpp"
#include "bundler/read/clones.hpp"
#include "bundler/read/complaints.hpp"
#include "bundler/read/descriptions.hpp"
#include "bundler/read/entities.hpp"
#include "bundler/read/functions.hpp"
#include "bundler/read/helpers.hpp"
#include "bundler/read/leaks.hpp"
#include "bundler/read/lowering.hpp"
#include "bundler/read/macros.hpp"
#include "bundler/read/reach.hpp"
#include "bundler/read/targets.hpp"
#include "bundler/read/templates.hpp"
#include "bundler/read/toolchain.hpp"
#include "bundler/read/tuning.hpp"

namespace ec::bundler {
namespace {

constexpr std::size_t instance_round = 0;
constexpr std::size_t fit_round = 1;
constexpr std::size_t clause_round = 2;

/// Something for the model, and the declaration that it comes from.
template <class Entity>
struct pending {
  const marked_function* marked;
  Entity entity;
  std::size_t ticket = 0;
  /// Of a template, the specialisation; or of a bundle as written, its declaration.
  cursor instance{};
};

/// One translation unit, and what is known of it before it is parsed.
struct unit_facts {
  std::span<const std::string> files;
  const compile_flags& flags;
  const std::set<std::string>& given;
  const reading_options& options;
  /// What these flags define otherwise than those of the generated file.
  std::string macros;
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
    const std::array<unit::round, 3> rounds{
        [&](unit& parsed) { return ask_about_instances(parsed); },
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
  /// Finds the annotated functions, and asks what each of EC_INSTANCES is.
  std::string ask_about_instances(unit& parsed) {
    marked_ = find_marked(parsed, facts_.given, found);
    if (const auto& listed = facts_.listed.get()) {
      view_.emplace(*listed, facts_.flags);
      differences = view_->reconcile(marked_, facts_.given);
    }
    for (const marked_function& marked : marked_) {
      if (const auto played = check_role(parsed, marked, found)) admit(parsed, marked, *played);
    }
    std::string code = marked_.empty() ? "" : probes_.prelude();
    for_each_listed(
        [&](const pending<bundle>& generic, const instance_name& named, const std::string& stem) {
          code += instance_probes(stem, named, generic.instance, generic.entity.declared);
        });
    return code;
  }

  /// Makes a bundle of each instance, and asks which overloads each template fits.
  std::string ask_about_templates(unit& parsed) {
    if (!generics_.empty()) add_instances(declared_in_round(parsed, instance_round));
    std::string code;
    for (std::size_t t = 0; t < templates_.size(); ++t) {
      const variant& generic = templates_[t].entity;
      for (const std::size_t b : overloads_for(generic, bundles_)) {
        const std::string name = fmt::format("ec_fit_{}_{}", t, b);
        const function& overload = bundles_[b].entity.declared;
        const function declared = with_arguments(generic.declared, overload);
        code += generic.is_description ? call_probe(name, declared, overload)
                                       : fit_probe(name, declared, overload);
      }
    }
    return code;
  }

  /// Makes a variant of each specialisation, and asks about every expression.
  std::string ask_about_clauses(unit& parsed) {
    if (!templates_.empty()) specialise(declared_in_round(parsed, fit_round));
    for (auto& each : bundles_) {
      if (each.entity.given)
        each.ticket =
            probes_.ask(*each.marked, each.entity.declared, each.entity.around.declarations, found);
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
      const cursor declared = instance.valid() ? instance : marked->declarations.front();
      if (read.given || read.declared.from_header)
        include_types(parsed, declared, headers, read, found);
      read.unbindable = unbindable_types(parsed, declared.type());
      if (read.declared.is_member())
        read.unbindable.merge(unbindable_types(parsed, declared.parent().type()));
      result.bundles.push_back(std::move(read));
    }
    check_instances_used(parsed);
    for (pending<bundle>& each : generics_) result.bundles.push_back(std::move(each.entity));
    for (auto& [marked, read, ticket, instance] : variants_) {
      clauses.read(answers[ticket], read);
      add_targets(*marked, instance, read);
      if (read.declared.is_member()) read.around.includes.insert(read.declared.member.header);
      if (read.declared.from_header) read.around.includes.insert(home_of(parsed, *marked, read));
      add_clones(parsed, headers, *marked, instance, read);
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

  /// The positions in `among` of those that it names.
  std::vector<std::size_t> overloads_for(const variant& named,
                                         const std::vector<pending<bundle>>& among) {
    const auto family = look_up(detail::without_arguments(named.bundle_name),
                                named.declared.scopes(), bundle_names_);
    std::vector<std::size_t> positions;
    for (std::size_t b = 0; b < among.size(); ++b) {
      const function& each = among[b].entity.declared;
      if (each.family_name() == family && each.is_meant_by(named.bundle_name))
        positions.push_back(b);
    }
    return positions;
  }

  template <class Visit>
  void for_each_listed(const Visit& visit) {
    std::size_t count = 0;
    for (const pending<bundle>& generic : generics_) {
      for (const instance_name& named : instance_names(*generic.marked, generic.entity.declared))
        visit(generic, named, fmt::format("ec_instance_{}", count++));
    }
  }

  void add_instances(const std::map<std::string, cursor>& probes) {
    for_each_listed(
        [&](const pending<bundle>& generic, const instance_name& named, const std::string& stem) {
          const auto instance = instance_found(probes, stem, generic.instance);
          if (!instance) return probes_.ask_why_not(named, generic.entity.declared);
          if (!listed_.insert(instance->usr()).second) return;
          if (auto made = make_instance(generic.entity, *instance, named, found))
            bundles_.push_back({generic.marked, *std::move(made), 0, *instance});
        });
  }

  /// A template variant, with the arguments that it takes from this overload.
  [[nodiscard]] function with_arguments(function generic, const function& overload) const {
    if (!tuned_values(generic).empty()) generic.arguments = argument_list(generic, overload);
    for (const pending<bundle>& each : generics_) {
      if (each.entity.declared.usr == overload.usr)
        generic.arguments =
            renamed(argument_list(generic, each.entity.declared), values_of(overload));
    }
    return generic;
  }

  void check_instances_used(unit& parsed) {
    std::set<std::string> patterns;
    for (const pending<bundle>& each : generics_) {
      if (each.entity.given) patterns.insert(each.entity.declared.usr);
    }
    const std::string& file = facts_.files.front();
    if (!patterns.empty() && is_source_file(file) && !found.failed() &&
        !facts_.options.is_extending && !result.dependencies.contains(facts_.options.header))
      check_uses(parsed, file, patterns, listed_, found);
  }

  /// A description's variants return what its bundle does. False if no overload has its parameters.
  bool adopt_result(variant& description) {
    function& declared = description.declared;
    declared.result = "auto";
    for (const std::size_t b : overloads_for(description, bundles_)) {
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
    if (played == role::bundle) {
      bundle_names_.insert(declared.family_name());
      auto& list = declared.is_generic ? generics_ : bundles_;
      const cursor written = declared.is_generic ? naming_annotation(marked).declaration : cursor();
      list.push_back({&marked,
                      bundle_from(marked, std::move(declared), given, facts_.options, found), 0,
                      written});
    } else if (played == role::helper) {
      if (auto read = given ? helper_from(marked, std::move(declared), found) : std::nullopt)
        helpers_.push_back({&marked, *std::move(read)});
    } else if (auto read = variant_from(marked, std::move(declared), found)) {
      read->given = given;
      read->found_in = facts_.files.front();
      for (variant& each : combinations_of(*read, marked, found))
        (each.declared.is_template ? templates_ : variants_).push_back({&marked, std::move(each)});
    }
  }

  void specialise(const std::map<std::string, cursor>& probes) {
    for (std::size_t t = 0; t < templates_.size(); ++t) {
      const cursor& generic = declaration_of(templates_[t]);
      variant& written = templates_[t].entity;
      for (std::size_t b = 0; b < bundles_.size(); ++b) {
        const auto probe = probes.find(fmt::format("ec_fit_{}_{}", t, b));
        const auto chosen = probe != probes.end() ? fitted(probe->second, generic) : std::nullopt;
        if (!chosen) continue;
        const function& overload = bundles_[b].entity.declared;
        variants_.emplace_back(templates_[t]).instance = *chosen;
        variant& made = variants_.back().entity;
        made.declared = with_arguments(made.declared, overload);
        if (made.combination != 0) name_combination(*chosen, made.declared);
        instantiate(*chosen, role::variant, made.declared);
        made.around.declarations = bindings_of(made.declared);
        if (overload.is_instance) made.instance = overload.id();
      }
      const auto is_walked = [&](std::size_t b) { return generics_[b].entity.is_walked; };
      if (!written.is_description && written.declared.from_header &&
          std::ranges::any_of(overloads_for(written, generics_), is_walked))
        variants_.emplace_back(templates_[t]).entity.declared.name +=
            tuned_values(written.declared);
      // The template itself goes along with no signature, so that one that fits nothing is noticed.
      function& bare = result.variants.emplace_back(written).declared;
      bare.name += tuned_values(bare);
      bare.is_generic = false;
      bare.result.clear();
    }
  }

  void add_clones(unit& parsed, header_map& headers, const marked_function& marked,
                  const cursor& instance, const variant& plain) {
    for (variant& clone : clones_of(plain, marked, parsed, headers, facts_.macros, found)) {
      check_vector_passing(instance.valid() ? instance : marked.declarations.back(), plain.declared,
                           named_by_target(clone.target), facts_.baseline, found);
      result.variants.push_back(std::move(clone));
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
    if (const annotation* clones = marked.find("EC_TARGETS");
        clones != nullptr && !features.empty() && !targets.empty()) {
      found.error(clones->at.where,
                  fmt::format("variant '{}' has a target of its own; remove that, or EC_TARGETS",
                              read.declared.name));
    }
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
  /// The templates among them, as written; and clang's names for their instances.
  std::vector<pending<bundle>> generics_;
  std::set<std::string> listed_;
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
  unit_facts facts{files, flags, given, run.options, macro_differences(flags, run.wrapper),
                   {},    {},    {}};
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
