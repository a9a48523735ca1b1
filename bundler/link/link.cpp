#include "bundler/link/link.hpp"

#include <fmt/format.h>

#include <ec/detail/walk.hpp>
#include <map>

#include "base/text.hpp"
#include "bundler/link/extending.hpp"
#include "bundler/link/helpers.hpp"
#include "bundler/link/serving.hpp"

namespace ec::bundler {
namespace {

/// Where each template is, and which combination of it.
using fitted_set = std::set<std::pair<place, std::size_t>>;

bool is_unfitted_template(const variant& each) { return each.declared.result.empty(); }

/// One of each, though every file that includes a header reports what it declares.
std::vector<variant> distinct(std::vector<variant> variants, diagnostics& found) {
  std::map<std::string, variant> by_id;
  for (variant& each : variants) {
    const function& declared = each.declared;
    std::string key = fmt::format("{} {} {} {}", declared.id(), declared.result,
                                  declared.takes_context, each.instance);
    if (is_unfitted_template(each))
      key += fmt::format("{}:{}", declared.where.file, declared.where.line);
    if (declared.is_generic) key += declared.usr;
    const auto [entry, added] = by_id.try_emplace(key, std::move(each));
    if (added) continue;
    // NOLINTNEXTLINE(bugprone-use-after-move): try_emplace has not moved from it.
    const function& again = each.declared;
    const function& known = entry->second.declared;
    if (again.is_defined && known.is_defined && again.where != known.where) {
      found.error(again.where, fmt::format("variant '{}' is defined twice; rename one", again.name),
                  {{known.where, "the other is here"}});
    } else if (again.is_defined && !known.is_defined) {
      std::swap(entry->second, each);  // The definition may add a target attribute.
    }
    entry->second.given = entry->second.given || each.given;
  }
  std::vector<variant> list;
  for (auto& [key, each] : by_id) list.push_back(std::move(each));
  return list;
}

/// The first difference, in words.
std::string difference(const function& offered, const function& wanted) {
  const bool have_objects = offered.member.has_object && wanted.member.has_object;
  if (have_objects && offered.parameters[0].type != wanted.parameters[0].type) {
    return fmt::format("its object is '{}', and should be '{}'", offered.parameters[0].type,
                       wanted.parameters[0].type);
  }
  const std::size_t first = have_objects ? 1 : 0;
  if (offered.parameters.size() != wanted.parameters.size()) {
    return fmt::format("it has {} parameters, and the bundle has {}{}",
                       offered.parameters.size() - first, wanted.parameters.size() - first,
                       offered.member.has_object != wanted.member.has_object
                           ? ", counting the object; make both static, or neither"
                           : "");
  }
  for (std::size_t i = 0; i < wanted.parameters.size(); ++i) {
    if (offered.parameters[i].type == wanted.parameters[i].type) continue;
    return fmt::format("parameter {} is '{}', and should be '{}'", i + 1 - first,
                       offered.parameters[i].type, wanted.parameters[i].type);
  }
  return fmt::format("it returns '{}', and should return '{}'", offered.result, wanted.result);
}

class linker {
 public:
  linker(std::vector<bundle> bundles, diagnostics& found) : found_(found) {
    for (bundle& each : bundles) {
      const auto preference = [](const bundle& b) {
        return std::pair(b.given, b.declared.from_header);
      };
      const function& declared = each.declared;
      names_.insert(declared.family_name());
      const auto [entry, added] =
          bundles_.try_emplace(declared.id() + (declared.is_generic ? declared.usr : ""), each);
      if (!added && preference(each) > preference(entry->second)) entry->second = std::move(each);
    }
    for (auto& [id, each] : bundles_) families_[each.declared.family_name()].push_back(&each);
  }

  /// The overloads that a name means. If there are none, says so, unless `quietly`.
  std::vector<bundle*> overloads(const std::string& name, const std::vector<namespace_name>& from,
                                 const place& where, bool quietly = false) {
    std::vector<bundle*> list;
    const auto family = look_up(detail::without_arguments(name), from, names_);
    if (family) list = families_.at(*family);
    std::erase_if(list, [&](const bundle* each) { return !each->declared.is_meant_by(name); });
    if (family && list.empty() && !quietly) {
      found_.error(where, fmt::format("'{}' is not among the EC_INSTANCES of '{}'; add it there, "
                                      "or spell it as it is spelled there",
                                      name, *family));
    } else if (!family && !quietly) {
      found_.error(
          where,
          fmt::format("unknown bundle '{}'{}", name,
                      names_.empty() ? "; mark its declaration with EC_BUNDLE, and give that "
                                       "file to ecbundle"
                                     : detail::suggestion(name, {names_.begin(), names_.end()})));
    }
    return list;
  }

  /// False if it has reported an error.
  bool attach(variant each, const fitted_set& fitted_templates) {
    const function& declared = each.declared;
    const auto candidates =
        overloads(each.bundle_name, declared.scopes(), each.bundle_name_at, !each.given);
    if (candidates.empty()) return !each.given;
    if (const bundle& first = *candidates.front(); !first.interface_of.empty()) {
      if (!each.given) return true;
      found_.error(
          each.bundle_name_at,
          fmt::format("'{}' is an interface, and has the variants of its bundle; name that "
                      "instead: EC_VARIANT({})",
                      each.bundle_name, first.interface_of),
          {{first.declared.where, "declared here"}});
      return false;
    }
    const std::vector<bundle*> served = served_by(each, candidates);
    if (!served.empty() && served.front()->given) {
      for (bundle* one : std::span(served).subspan(1)) one->variants.push_back(each);
      served.front()->variants.push_back(std::move(each));
      return true;
    }
    // It belongs to another run, or is a template that serves other overloads.
    if (!each.given || fitted_templates.contains({declared.where, each.combination})) return true;
    if (!served.empty()) {
      found_.error(
          each.bundle_name_at,
          fmt::format(
              "bundle '{}' is declared in a file that this run was not given; add "
              "that file to the inputs, or if another library defines the bundle, use --extend",
              each.bundle_name),
          {{served.front()->declared.where, "declared here"}});
    } else if (!declared.is_generic) {
      report_mismatch(each, candidates);
    }
    return false;
  }

  /// Turns the name in each EC_INTERFACE into an id.
  void resolve_interfaces() {
    for (auto& [id, each] : bundles_) {
      if (!each.given || each.interface_of.empty()) continue;
      const function& declared = each.declared;
      const auto candidates = overloads(each.interface_of, declared.scopes(), each.interface_of_at);
      const auto match = std::ranges::find_if(candidates, [&](const bundle* b) {
        return b->declared.signature() == declared.signature();
      });
      if (match != candidates.end() && (*match)->given && (*match)->interface_of.empty()) {
        each.interface_of = (*match)->declared.id();
      } else if (!candidates.empty()) {
        const bundle& named = match != candidates.end() ? **match : *candidates.front();
        found_.error(
            each.interface_of_at,
            fmt::format("interface '{}' cannot lead to '{}': {}", declared.name, each.interface_of,
                        match == candidates.end() ? difference(declared, named.declared)
                        : named.given             ? "that is an interface too; name its bundle"
                                                  : "this run was not given its file; add that"),
            {{named.declared.where, "declared here"}});
      }
    }
  }

  /// Gives it to the overloads or the variants that it names.
  void attach(const helper& each) {
    const auto& from = each.declared.namespaces;
    std::vector<bundle*> named = overloads(each.target, from, {}, true);
    if (std::erase_if(named, [](const bundle* one) { return one->declared.is_generic; }) != 0 &&
        named.empty()) {
      return found_.error(each.target_at,
                          fmt::format("'{}' serves only listed instances, and '{}' has none; add "
                                      "EC_INSTANCES to the bundle",
                                      each.declared.name, each.target));
    }
    if (!named.empty() && each.serves == purpose::strategy)
      return attach_strategy(each, named, found_);
    if (!named.empty()) return attach_to_overloads(each, named);
    std::vector<bundle*> everything;
    for (auto& [id, one] : bundles_) everything.push_back(&one);
    if (each.serves != purpose::adapter || !attach_to_variants(each, everything)) {
      overloads(each.target, from, each.target_at);
    }
  }

  fitted_set templates_that_fit(const std::vector<variant>& variants) {
    fitted_set places;
    for (const variant& each : variants) {
      if (!each.declared.is_template || is_unfitted_template(each)) continue;
      const auto served =
          served_by(each, overloads(each.bundle_name, each.declared.scopes(), {}, true));
      if (std::ranges::any_of(served, &bundle::given))
        places.emplace(each.declared.where, each.combination);
    }
    return places;
  }

  std::vector<bundle> finish() && {
    std::vector<bundle> defined;
    for (auto& [id, each] : bundles_) {
      if (each.given) defined.push_back(std::move(each));
    }
    return defined;
  }

 private:
  void report_mismatch(const variant& each, const std::vector<bundle*>& candidates) {
    const function& declared = each.declared;
    const bool generic = is_unfitted_template(each);
    std::vector<note> notes;
    for (const bundle* candidate : candidates) {
      const function& wanted = candidate->declared;
      if (wanted.is_generic && !generic) {
        notes.push_back({wanted.where,
                         "if it is for another instance of this template, add that "
                         "to EC_INSTANCES"});
        continue;
      }
      notes.push_back(
          {wanted.where, fmt::format("the bundle is '{}'{}", wanted.signature(),
                                     generic ? "" : ": " + difference(declared, wanted))});
    }
    if (each.is_description && !generic) {
      return found_.error(
          declared.where,
          fmt::format("{} '{}' must have the parameters of bundle '{}', whose header it "
                      "must include",
                      each.noun(), declared.name.substr(0, declared.name.find('.')),
                      each.bundle_name),
          std::move(notes));
    }
    found_.error(
        declared.where,
        generic ? fmt::format("the signature of template variant '{}' fits no overload of "
                              "bundle '{}' that its header includes{}",
                              declared.name, each.bundle_name,
                              each.combination != 0 ? "; put what EC_TUNE gives ahead of what is "
                                                      "deduced, and give only values that it takes"
                                                    : "")
                : fmt::format("signature mismatch: variant '{}' is '{}', which does not match "
                              "bundle '{}'; only a leading ec::context& may be added",
                              declared.name, declared.signature(), each.bundle_name),
        std::move(notes));
  }

  diagnostics& found_;
  std::map<std::string, bundle> bundles_;
  std::set<std::string> names_;
  std::map<std::string, std::vector<bundle*>> families_;
};

void check_fallback(const bundle& linked, diagnostics& found) {
  const function& declared = linked.declared;
  if (linked.is_extension || !linked.must_not_fail() ||
      std::ranges::any_of(linked.variants, &variant::always_runs))
    return;
  found.error(declared.where,
              fmt::format("bundle '{}' is {}, so it cannot throw ec::no_variant; add an "
                          "unconditional variant that never declines",
                          declared.name,
                          declared.is_noexcept ? "noexcept"
                          : declared.is_c      ? "called from C"
                                               : "extern \"C\""));
}

void check(bundle& linked, diagnostics& found) {
  const function& declared = linked.declared;
  std::vector<variant>& variants = linked.variants;
  const auto name = [](const variant& each) { return each.declared.qualified_name(); };
  std::ranges::stable_sort(variants, {}, [&](const variant& each) {
    return std::pair(each.combination != 0 ? detail::without_arguments(name(each)) : name(each),
                     each.combination);
  });
  if (declared.is_generic && !linked.is_walked) return;
  for (const variant& each : variants) check_serving(each, linked, found);
  if (variants.empty() && !linked.is_extension) {
    found.error(declared.where,
                fmt::format("bundle '{}' has no variants; mark a function with EC_VARIANT({}), and "
                            "give its file to ecbundle",
                            declared.id(), declared.name));
  } else if (const std::size_t most = declared.is_generic ? detail::most_walked : max_variants;
             variants.size() > most) {
    found.error(declared.where, fmt::format("bundle '{}' has {} variants, and the limit is {}",
                                            declared.name, variants.size(), most));
  } else {
    check_fallback(linked, found);
  }
  if (declared.is_generic) return;  // Its variants may be for different instances.
  if (const auto twin = std::ranges::adjacent_find(variants, {}, name); twin != variants.end()) {
    found.error(twin[1].declared.where,
                fmt::format("two variants of '{}' are named '{}'; rename one", declared.name,
                            twin->declared.name),
                {{twin->declared.where, "the other is here"}});
  }
  const auto first = std::ranges::find_if(variants, &variant::is_reference);
  for (const variant& each : variants) {
    if (!each.is_reference || &each == &*first) continue;
    found.error(
        each.declared.where,
        fmt::format("bundle '{}' has two variants marked EC_REFERENCE; keep one", declared.name),
        {{first->declared.where, "the other is here"}});
  }
}

}  // namespace

std::vector<bundle> link(program read, bool extending, diagnostics& found) {
  if (extending) open_for_extension(read);
  linker joining(std::move(read.bundles), found);
  std::vector<variant> variants = distinct(std::move(read.variants), found);
  const fitted_set fitted = joining.templates_that_fit(variants);
  std::set<place> unattached;
  for (variant& each : variants) {
    // The lowerings of a description would all draw the same error.
    const place where = each.declared.where;
    if ((each.is_description || !each.target.empty() || each.combination != 0) &&
        unattached.contains(where))
      continue;
    if (!joining.attach(std::move(each), fitted)) unattached.insert(where);
  }
  if (!extending) joining.resolve_interfaces();
  for (const helper& each : distinct(std::move(read.helpers))) joining.attach(each);
  std::vector<bundle> bundles = std::move(joining).finish();
  if (extending) keep_extended(bundles, found);
  if (found.failed()) return bundles;  // A bundle would lack variants only as an echo.
  for (bundle& each : bundles) {
    if (each.interface_of.empty()) check(each, found);
  }
  return bundles;
}

void complete_interfaces(std::vector<bundle>& ranked, diagnostics& found) {
  for (bundle& each : ranked) {
    if (each.interface_of.empty()) continue;
    const bundle& base = *std::ranges::lower_bound(ranked, each.interface_of, {},
                                                   [](const bundle& b) { return b.declared.id(); });
    each.variants = base.variants;
    if (!each.metric) each.metric = base.metric;
    if (!each.key) each.key = base.key;
    each.learns = each.learns || base.learns;
    if (!each.tolerance) each.tolerance = base.tolerance;
    if (each.in_place.empty()) each.in_place = base.in_place;
    if (each.adapters.empty()) each.adapters = base.adapters;
    if (!each.strategy) each.strategy = base.strategy;
    if (each.checks.empty()) each.checks = base.checks;
    check_fallback(each, found);
  }
}

}  // namespace ec::bundler
