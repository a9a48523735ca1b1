#include "bundler/emit/emit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bundler/emit/helpers.hpp"
#include "bundler/emit/planning.hpp"
#include "bundler/emit/sources.hpp"
#include "bundler/emit/tables.hpp"
#include "bundler/emit/wrapper.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

void write_includes(const std::vector<bundle>& ranked, const fs::path& directory, writer& out) {
  // Those of the bundles go first, as in a file written by hand.
  std::set<include> own;
  std::set<include> others;
  for (const bundle& each : ranked) {
    own.insert(each.around.includes.begin(), each.around.includes.end());
    add_planning_includes(each, others);
    if (each.strategy)
      others.insert(each.strategy->includes.begin(), each.strategy->includes.end());
    for (const variant& one : each.variants) {
      others.insert(one.around.includes.begin(), one.around.includes.end());
    }
  }
  std::erase_if(others, [&](const include& header) { return own.contains(header); });
  out.line("#include <ec/detail/wrapper.hpp>");
  for (const auto* group : {&own, &others}) {
    if (!group->empty()) out.raw("\n");
    for (const include& header : *group) out.raw(include_line(header, directory));
  }
}

std::string lowered_definition(const variant& source) {
  std::vector<std::string> parameters;
  if (source.declared.takes_context) parameters.emplace_back("::ec::context& ec_context");
  for (const parameter& each : source.declared.parameters) {
    parameters.push_back(type_specifier(each.type) + " " + each.name);
  }
  return fmt::format("inline {} run({}) {{ {} }}", type_specifier(source.declared.result),
                     fmt::join(parameters, ", "), source.body);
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
  if (function declared = source.declared; !declared.from_header) {
    // To declare a specialisation would take its template, which may be in a source file.
    if (!declared.symbol.empty()) declared.name = layout.scope + "_instance";
    declared.c_linkage = declared.c_linkage || declared.is_c;
    const std::string line =
        declaration(declared, of.declared) +
        (declared.symbol.empty() ? ";" : " asm(" + string_literal(declared.symbol) + ");");
    declared.is_c ? out.line("namespace {} {{ {} }}", c_namespace, line) : out.line("{}", line);
  }
  std::vector<std::size_t> own;
  for (std::size_t i = 0; i < source.clauses.size(); ++i) {
    if (layout.clause_functions[i] == layout.own_function(i)) own.push_back(i);
  }
  if (own.empty() && !source.is_description) return;
  out.line("namespace {{ namespace {} {{", layout.scope);
  for (const std::string& each : source.around.declarations) out.line("{}", each);
  for (const std::size_t i : own) {
    const clause& part = source.clauses[i];
    const bool leases = part.kind == clause_class::resource;
    const bool once = part.kind == clause_class::configuration;
    out.line_from(
        part.where,
        fmt::format("inline {} clause_{}({}) {{ return {}; }}", leases ? "auto" : "bool", i,
                    once ? "" : observed_parameters(source.declared),
                    leases || part.is_bool ? part.code : "static_cast<bool>(" + part.code + ")"));
  }
  if (source.is_description) out.line_from(source.declared.where, lowered_definition(source));
  if (layout.is_entered()) write_entry(source.declared, out);
  out.line("}} }}");
}

void write_bundle(const bundle_layout& layout, writer& out) {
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
  layout.source->is_extension ? out.line("}} }}") : write_wrapper(layout, out);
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
                            const file_names& names, bool with_details) {
  writer out(names, with_details);
  out.line("// Generated by ecbundle from the annotations named below. Edit those, not this file.");
  write_includes(ranked, directory, out);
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
  std::vector<bundle_layout> layouts;
  for (const bundle& each : ranked) write_bundle(layouts.emplace_back(lay_out(each, out)), out);
  if (!layouts.empty()) write_registration(layouts, out);
  return {std::move(out).text(), with_details ? details_file(layouts, names) : ""};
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
