#include "bundler/emit/emit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bundler/emit/definitions.hpp"
#include "bundler/emit/header.hpp"
#include "bundler/emit/helpers.hpp"
#include "bundler/emit/parts.hpp"
#include "bundler/emit/planning.hpp"
#include "bundler/emit/sources.hpp"
#include "bundler/emit/tables.hpp"
#include "bundler/emit/wrapper.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

void write_includes(const std::vector<bundle>& ranked, const fs::path& directory,
                    const std::string& generated, writer& out) {
  // Those of the bundles go first, as in a file written by hand.
  std::set<include> own;
  std::set<include> others;
  for (const bundle& each : ranked) {
    own.insert(each.around.includes.begin(), each.around.includes.end());
    add_planning_includes(each, others);
    if (each.declared.is_member()) others.insert("<ec/detail/members.hpp>");
    if (each.strategy)
      others.insert(each.strategy->includes.begin(), each.strategy->includes.end());
    for (const variant& one : each.variants) {
      others.insert(one.around.includes.begin(), one.around.includes.end());
    }
  }
  if (!generated.empty()) others.insert(generated);
  std::erase_if(others, [&](const include& header) { return own.contains(header); });
  out.line("#include <ec/detail/wrapper.hpp>");
  for (const auto* group : {&own, &others}) {
    if (!group->empty()) out.raw("\n");
    for (const include& header : *group) out.raw(include_line(header, directory));
  }
}

void write_entry(const function& declared, writer& out) {
  const std::string parameters = observed_parameters(declared);
  const std::string call = description_call(declared);
  out.line_from(
      declared.where,
      fmt::format("[[gnu::noinline, maybe_unused]] ::ec::detail::specialize::ticket look_up({}) "
                  "{{ return ::ec::detail::specialize::look_up({}); }}",
                  parameters, call));
  out.line_from(
      declared.where,
      fmt::format("[[gnu::noinline, maybe_unused]] {} enter(::ec::detail::specialize::ticket "
                  "ec_ticket{}{}) {{ return ::ec::detail::specialize::enter<{}>({}, ec_ticket); }}",
                  type_specifier(declared.result), parameters.empty() ? "" : ", ", parameters,
                  declared.result, call));
}

/// The variant's declaration, and a function for each of its clauses.
void write_variant(const variant_layout& layout, const bundle& of, writer& out) {
  const variant& source = *layout.source;
  declare_variant(source, of.declared, layout.scope + "_instance", out);
  std::vector<std::size_t> own;
  for (std::size_t i = 0; i < source.clauses.size(); ++i) {
    if (layout.clause_functions[i] == layout.own_function(i)) own.push_back(i);
  }
  if (own.empty() && !layout.has_run()) return;
  out.line("namespace {{ namespace {} {{", layout.scope);
  if (!source.copied.empty() && layout.body.starts_with(layout.full_scope + "::"))
    out.raw(source.copied);
  for (const std::size_t i : own)
    write_part(of, clause_part(of, source, i), fmt::format("clause_{}", i), out);
  if (layout.has_run()) write_part(of, run_part(of, source, layout.body), "run", out);
  if (layout.is_entered()) write_entry(source.declared, out);
  out.line("}} }}");
}

void write_bundle(const bundle_layout& layout, bool has_header, writer& out) {
  const function& declared = layout.source->declared;
  out.line("\n// {:-<96}\n", comment_text(declared.id()) + " ");
  declare_sources(layout, out);
  write_planning_functions(layout, out);
  if (const auto& strategy = layout.source->strategy) declare_helper(*strategy, layout, out);

  // Consecutive declarations in one namespace share its block.
  std::span<const namespace_name> open;
  const auto enter = [&](std::span<const namespace_name> wanted) {
    if (absolute_prefix(wanted) == absolute_prefix(open)) return;
    out.raw(close_namespaces(open) + open_namespaces(wanted));
    open = wanted;
  };
  for (const variant_layout& each : layout.variants) {
    enter(each.source->declared.namespaces);
    write_variant(each, *layout.source, out);
  }
  enter(declared.namespaces);
  if (!declared.from_header) out.line("{};", declaration(declared, declared));

  out.line("\nnamespace {{ namespace {} {{", layout.scope);
  write_tables(layout, out);
  layout.source->is_extension ? out.line("}} }}") : write_wrapper(layout, has_header, out);
  enter({});
}

void write_registration(std::span<const bundle_layout> layouts, writer& out) {
  // Named after a bundle, since a unity build may put two generated files together.
  const bundle_layout& first = layouts.front();
  const bool extends = first.source->is_extension;
  out.raw("\n" + open_namespaces(first.source->declared.namespaces));
  out.line("namespace {{ namespace {} {{\nconstexpr {}_record* all_records[] = {{", first.scope,
           extends ? "const ::ec::detail::extension" : "::ec::detail::bundle");
  for (const bundle_layout& each : layouts) {
    out.line("    &{}{}::record,", absolute_prefix(each.source->declared.namespaces), each.scope);
  }
  out.line("}};\n// Ahead of the program's own initialisers, so that they can use ec::bundle_of.");
  out.line(
      "[[gnu::init_priority({})]] const ::ec::detail::{}registration "
      "registered{{all_records}};\n}} }}",
      extends ? 102 : 101, extends ? "extension_" : "");
  out.raw(close_namespaces(first.source->declared.namespaces));
}

void declare_walked(const std::vector<bundle>& ranked, writer& out) {
  for (const bundle& each : ranked) {
    if (!each.declared.is_generic || each.variants.empty()) continue;
    std::vector<std::string> names;
    for (const variant& one : each.variants)
      names.push_back(string_literal(one.declared.qualified_name()));
    out.line(
        "\nnamespace {{ namespace {} {{\nconstexpr const char* names[] = {{{}}};\n"
        "[[maybe_unused]] const bool declared = ::ec::detail::declare_walked(names, {});\n}} }}",
        out.fresh_name(entry_of(each).name), fmt::join(names, ", "), names.size());
  }
}

std::string make_escaped(const std::string& path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

}  // namespace

wrapper_files emit_wrappers(const std::vector<bundle>& ranked, const fs::path& directory,
                            const file_names& names, bool with_details, const std::string& header) {
  writer out(names, with_details);
  out.line("// Generated by ecbundle from the annotations named below. Edit those, not this file.");
  write_includes(ranked, directory, header, out);
  out.line(
      "\nstatic_assert(::ec::detail::abi_version == {}, \"ecbundle and its headers differ in "
      "version\");",
      detail::abi_version);
  // Our declarations have pointers where the user's have arrays.
  const bool has_arrays = std::ranges::any_of(ranked, [](const bundle& each) {
    return std::ranges::any_of(each.declared.parameters,
                               [](const parameter& one) { return one.spelled.ends_with(']'); });
  });
  if (has_arrays) out.line("#pragma GCC diagnostic ignored \"-Warray-parameter\"");
  const bool has_header = !header.empty();
  for (const bundle& each : ranked) {
    if (!has_header || !each.is_for_header()) write_definition(each, ranked, false, out);
  }
  write_instantiations(ranked, out);
  std::vector<bundle_layout> layouts;
  for (const bundle& each : ranked) {
    if (!each.declared.is_generic)
      write_bundle(layouts.emplace_back(lay_out(each, out)), has_header, out);
  }
  if (!layouts.empty()) write_registration(layouts, out);
  declare_walked(ranked, out);
  return {std::move(out).text(), with_details ? details_file(layouts, names) : "",
          has_header ? emit_header(ranked, header, names) : ""};
}

std::string include_line(const include& header, const fs::path& directory) {
  if (header.starts_with('<')) return "#include " + header + "\n";
  const std::string relative = fs::path(header).lexically_proximate(directory);
  if (relative.find_first_of("\"\r\n") != std::string::npos)
    throw fatal_error(fmt::format("no #include can name '{}'; rename it", relative));
  return "#include \"" + relative + "\"\n";
}

std::string emit_depfile(const std::string& target, const std::set<std::string>& dependencies,
                         const file_names& names) {
  std::string text = make_escaped(target) + ":";
  for (const std::string& file : dependencies) text += " \\\n  " + make_escaped(names(file));
  return text + "\n";
}

}  // namespace ec::bundler
