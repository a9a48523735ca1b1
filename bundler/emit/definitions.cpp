#include "bundler/emit/definitions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bundler/emit/parts.hpp"

namespace ec::bundler {
namespace {

dialect full_runtime() {
  return {.unused = "[[maybe_unused]]",
          .always_inline = "[[gnu::always_inline]]",
          .order = "::ec::detail::order_walk",
          .name_prefix = "",
          .load = "__atomic_load_n(&{}, __ATOMIC_ACQUIRE)",
          .must_not_fail = false,
          .code = [](const clause& part, const surroundings&) { return part.code; },
          .declarations = [](const surroundings& around) { return around.declarations; }};
}

/// An inline bundle is always inlined. The linker might otherwise give a portable caller the copy
/// of one whose flags are wider, which tests nothing.
void open_definition(const bundle& of, const dialect& speaking, writer& out) {
  const function& declared = of.declared;
  std::string head = of.head;
  head.replace(head.find('@'), 1, declared.is_inline ? speaking.always_inline + " " : "");
  out.line_from(declared.where, head + " {");
  if (!declared.is_member()) return;
  out.line("  using {} {} = {};", class_name, speaking.unused, declared.member.classes.back());
  if (declared.member.has_object)
    out.line("  {0}{1} = static_cast<{0}>(*this);", declared.member.object_type(class_name),
             object_name);
}

void write_heading(const bundle& of, writer& out) {
  out.line("\n// {:-<96}\n", comment_text(of.declared.id()) + " ");
}

void declare_entry(const bundle& of, bool is_in_header, writer& out) {
  if (of.declared.is_member()) out.line("struct {};", hatch_tag(of));
  const function entry = entry_of(of);
  out.line("{};", declaration(entry, entry,
                              is_in_header ? "[[gnu::visibility(\"default\")]] " : private_entry));
}

void write_entering(const bundle& entered, const bundle& written, writer& out) {
  if (entered.declared.is_member()) write_inside(entered, out);
  out.line("  return {}{}({});", absolute_prefix(entered.declared.namespaces),
           entry_of(entered).name, forwarded(written.declared.parameters));
}

}  // namespace

void write_definition(const bundle& of, const std::vector<bundle>& all, bool is_in_header,
                      writer& out) {
  const function& declared = of.declared;
  if (of.head.empty() || declared.is_instance || of.is_extension) return;
  std::vector<const bundle*> entered;
  for (const bundle& each : all) {
    if (each.declared.usr == declared.usr && !each.declared.is_generic) entered.push_back(&each);
  }
  const dialect speaking = full_runtime();
  const walk_writer walk(of, speaking, out);
  const bool walks = declared.is_generic && of.is_walked;
  write_heading(of, out);
  if (walks || declared.is_inline) walk.declare_variants();
  out.raw(open_namespaces(declared.namespaces));
  for (const bundle* each : entered) declare_entry(*each, is_in_header, out);
  open_definition(of, speaking, out);
  if (walks || declared.is_inline) walk.write_fits();
  if (declared.is_inline) walk.write_direct();
  if (declared.is_generic) {
    std::vector<std::string> conditions;
    for (const bundle* each : entered) {
      out.line("  {}if constexpr ({}) {{", conditions.empty() ? "" : "} else ", each->condition);
      write_entering(*each, of, out);
      conditions.push_back("(" + each->condition + ")");
    }
    if (!entered.empty()) out.line("  }} else {{");
    if (walks) {
      walk.write_walk();
    } else {
      out.line_from(
          declared.where,
          fmt::format("  static_assert({}, \"nothing defines this instance of '{}'; add it "
                      "to EC_INSTANCES, or give generate --header FILE\");",
                      fmt::join(conditions, " || "), declared.name));
    }
    if (!entered.empty()) out.line("  }}");
  } else {
    write_entering(of, of, out);
  }
  out.raw("}\n" + close_namespaces(declared.namespaces));
}

void write_walking_definition(const bundle& of, const dialect& speaking, writer& out) {
  const walk_writer walk(of, speaking, out);
  write_heading(of, out);
  walk.declare_variants();
  out.raw(open_namespaces(of.declared.namespaces));
  open_definition(of, speaking, out);
  walk.write_fits();
  if (of.declared.is_inline) walk.write_direct();
  walk.write_walk();
  out.raw("}\n" + close_namespaces(of.declared.namespaces));
}

void write_instantiations(const std::vector<bundle>& all, writer& out) {
  for (const bundle& each : all) {
    const function& declared = each.declared;
    if (!declared.is_instance || each.is_extension) continue;
    std::vector<std::string> types;
    for (const parameter& one : declared.declared_parameters()) types.push_back(one.type);
    out.line("template auto {}({}){} -> {};", declared.qualified_name(), fmt::join(types, ", "),
             declared.member.qualifiers(), declared.result);
  }
}

}  // namespace ec::bundler
