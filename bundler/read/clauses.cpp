#include "bundler/read/clauses.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ec/detail/lease.hpp>

#include "bundler/read/relocate.hpp"
#include "bundler/read/to_formula.hpp"
#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

bool calls(const cursor& node, std::string_view function) {
  return node.is(CXCursor_CallExpr) && node.referenced().qualified_name() == function;
}

std::string value_type(const cursor& item) {
  return canonical_spelling(clang_getUnqualifiedType(item.type()));
}

bool contains_need(const cursor& node) { return std::ranges::any_of(node.subtree(), is_need); }

bool leases_cores(const cursor& item) {
  const cursor need = item.stripped();
  return need_class(need) == "ec::cores_need" ||
         (is_need(need) && std::ranges::any_of(need.subtree(), [](const cursor& node) {
            return calls(node, "ec::device_need::with_cores_nearby");
          }));
}

bool is_constant(const cursor& variable) {
  return clang_isConstQualifiedType(variable.type()) != 0 &&
         clang_isVolatileQualifiedType(variable.type()) == 0;
}

/// A clause is tested once, and not at each call, only if nothing but `ec::set` can change it.
clause_class classify(const probed_annotation& probed, const cursor& item) {
  if (is_need(item.stripped())) return clause_class::resource;
  if (item.evaluate()) return clause_class::configuration;
  for (const cursor& node : item.subtree()) {
    if (probed.parameter_index(node)) return clause_class::input;
    const cursor declared = node.referenced();
    if (node.is(CXCursor_DeclRefExpr) && declared.is(CXCursor_VarDecl) && !is_constant(declared)) {
      return clause_class::input;
    }
    if (!node.is(CXCursor_CallExpr) || node.evaluate()) continue;
    // A function of the user's own may read anything, unless it is handed the configuration.
    const std::string callee = declared.qualified_name();
    const bool configured = std::ranges::any_of(node.subtree(), [](const cursor& below) {
      return calls(below, "ec::setting") || below.class_name() == "ec::cpu_feature";
    });
    if (!configured && !callee.starts_with("std::basic_string")) return clause_class::input;
  }
  return clause_class::configuration;
}

/// `a && b` becomes two clauses if they are of different classes, or lease anything.
void split_conjunction(const probed_annotation& probed, const cursor& item,
                       std::vector<cursor>& into) {
  const cursor inner = item.stripped();
  if (clang_getCursorBinaryOperatorKind(inner) == CXBinaryOperator_LAnd) {
    std::vector<cursor> parts;
    for (const cursor& side : inner.children()) {
      const auto converted = receiver_of(side.stripped());
      const bool implicit =
          converted && side.stripped().referenced().is(CXCursor_ConversionFunction);
      split_conjunction(probed, implicit ? *converted : side, parts);
    }
    if (std::ranges::any_of(parts, [&](const cursor& part) {
          return contains_need(part) || classify(probed, part) != classify(probed, parts.front());
        })) {
      into.insert(into.end(), parts.begin(), parts.end());
      return;
    }
  }
  into.push_back(item);
}

bool modifies(const cursor& node) {
  const auto unary = clang_getCursorUnaryOperatorKind(node);
  return node.is(CXCursor_CompoundAssignOperator) ||
         clang_getCursorBinaryOperatorKind(node) == CXBinaryOperator_Assign ||
         (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
}

/// The first assignment in `node`. A lambda may well have variables of its own.
std::optional<cursor> find_modification(const cursor& node) {
  if (modifies(node)) return node;
  if (node.is(CXCursor_LambdaExpr)) return std::nullopt;
  for (const cursor& child : node.children()) {
    if (auto inner = find_modification(child)) return inner;
  }
  return std::nullopt;
}

/// Notes the settings and resources that a clause names with a literal.
void collect_names(const cursor& item, variant& into) {
  for (const cursor& node : item.subtree()) {
    if (node.arguments().empty()) continue;
    const bool setting = calls(node, "ec::setting");
    if (!setting && !calls(node, "ec::resource")) continue;
    if (const auto name = literal_in(node.arguments().front())) {
      (setting ? into.settings : into.resources).insert(name->substr(1, name->size() - 2));
    }
  }
}

void read_requirement(clause_reader& reader, const probed_annotation& probed, const cursor& item,
                      variant& into) {
  const clause_class kind = classify(probed, item);
  const auto nodes = item.subtree();
  const auto need = std::ranges::find_if(nodes, is_need);
  if (kind != clause_class::resource && need != nodes.end()) {
    reader.found.error(probed.locate(*need),
                       "a resource clause cannot stand under '||' or '!', or inside another "
                       "expression; make it a clause of its own, and write a variant for each "
                       "alternative");
    return;
  }
  if (const auto modification = find_modification(item)) {
    reader.found.error(probed.locate(*modification),
                       "a clause must not change anything; to compare, write '=='");
    return;
  }
  collect_names(item, into);
  if (need_class(item.stripped()) == "ec::device_need") into.may_decline = into.on_device = true;
  into.clauses.push_back({probed.locate(item), as_written(probed.text(item)),
                          relocate(probed, item, into.declared, reader.parsed, reader.headers,
                                   into.around, reader.found),
                          kind, item.type().kind == CXType_Bool, to_formula(probed, item),
                          value_type(item)});
  // Such as `N == 4 || n > 9`. It is tested where there are no parameters.
  if (kind == clause_class::configuration && std::ranges::any_of(nodes, [&](const cursor& node) {
        return probed.parameter_index(node).has_value();
      }))
    into.clauses.back().code = into.clauses.back().as_formula.is_true() ? "true" : "false";
}

/// Reports, and returns false, unless the annotation has `count` items.
bool expect_items(clause_reader& reader, const probed_annotation& probed, std::size_t count) {
  if (probed.items.size() == count) return true;
  reader.found.error(probed.source->at.where,
                     fmt::format("{} takes {}", probed.source->macro,
                                 count == 1 ? "one expression" : "two numbers"));
  return false;
}

void read_rank(clause_reader& reader, const probed_annotation& probed, variant& into) {
  if (!expect_items(reader, probed, 1)) return;
  const auto value = probed.items.front().evaluate();
  const auto* bits = value ? std::get_if<std::uint64_t>(&*value) : nullptr;
  if (bits == nullptr || !std::in_range<int>(static_cast<std::int64_t>(*bits))) {
    reader.found.error(probed.locate(probed.items.front()),
                       "EC_RANK takes a constant that fits an int, such as EC_RANK(1)");
    return;
  }
  into.rank = static_cast<int>(*bits);
}

std::optional<measure> read_measure(clause_reader& reader, const probed_annotation& probed,
                                    const function& owner,
                                    const std::vector<std::string>& bindings) {
  if (!expect_items(reader, probed, 1)) return std::nullopt;
  const cursor& item = probed.items.front();
  const CXTypeKind kind = item.type().kind;
  if (kind != CXType_Enum && (kind < CXType_Bool || kind > CXType_LongDouble)) {
    reader.found.error(probed.locate(item),
                       fmt::format("{} takes a number, and this is a '{}'", probed.source->macro,
                                   canonical_spelling(item.type())));
    return std::nullopt;
  }
  measure read;
  read.owner = owner;
  read.around.declarations = bindings;
  read.uses = reader.definitions.named_in(item);
  read.expression = {
      probed.locate(item),
      as_written(probed.text(item)),
      relocate(probed, item, owner, reader.parsed, reader.headers, read.around, reader.found),
      clause_class::input,
      false,
      to_formula(probed, item),
      value_type(item)};
  return read;
}

std::optional<detail::tolerance> read_tolerance(clause_reader& reader,
                                                const probed_annotation& probed) {
  if (!expect_items(reader, probed, 2)) return std::nullopt;
  const auto read = [&](const cursor& item) {
    const constant_value value = item.evaluate().value_or(-1.0);
    const auto* bits = std::get_if<std::uint64_t>(&value);
    const double real = bits != nullptr ? static_cast<double>(static_cast<std::int64_t>(*bits))
                                        : std::get<double>(value);
    if (!(real >= 0 && std::isfinite(real))) {
      reader.found.error(probed.locate(item), "a tolerance is a constant, zero or more");
    }
    return real;
  };
  return detail::tolerance{read(probed.items[0]), read(probed.items[1])};
}

void check_counts(clause_reader& reader, const variant& checked) {
  if (checked.clauses.size() > max_clauses) {
    reader.found.error(checked.declared.where,
                       fmt::format("variant '{}' has {} clauses, and the limit is {}",
                                   checked.declared.name, checked.clauses.size(), max_clauses));
  }
  const auto needs = std::ranges::count(checked.clauses, clause_class::resource, &clause::kind);
  if (std::cmp_greater(needs, detail::max_needs)) {
    reader.found.error(checked.declared.where,
                       fmt::format("variant '{}' has {} resource clauses, and the limit is {}",
                                   checked.declared.name, needs, detail::max_needs));
  }
}

void note_copies(const probe_result& answers, function& into) {
  for (std::size_t i = 0; i < answers.copies.size(); ++i)
    into.parameters[i].copied = answers.copies[i];
}

void check_copies(clause_reader& reader, const variant& checked) {
  for (const parameter& each : checked.declared.parameters) {
    if (each.copied != copying::impossible || !checked.may_decline) continue;
    reader.found.error(
        checked.declared.where,
        fmt::format("variant '{}' may decline, so it gets a copy of '{}', but '{}' is move-only; "
                    "have the bundle take it by reference",
                    checked.declared.name, each.name, each.type));
  }
}

}  // namespace

void clause_reader::read(const probe_result& answers, variant& into) {
  const std::vector<std::string> bindings = into.around.declarations;
  bool has_cores = false;
  for (const probed_annotation& probed : answers.annotations) {
    if (probed.source->macro == "EC_RANK") {
      read_rank(*this, probed, into);
    } else if (probed.source->macro == "EC_METRIC") {
      into.metric = read_measure(*this, probed, into.declared, bindings);
    } else {
      std::vector<cursor> items;
      for (const cursor& item : probed.items) split_conjunction(probed, item, items);
      for (const cursor& item : items) {
        read_requirement(*this, probed, item, into);
        if (leases_cores(item) && std::exchange(has_cores, true)) {
          found.error(probed.locate(item),
                      "a variant can have one clause that leases cores, and "
                      "this is its second; ask for all of them in the first");
        }
      }
    }
  }
  check_counts(*this, into);
  note_copies(answers, into.declared);
  check_copies(*this, into);
}

void clause_reader::read(const probe_result& answers, bundle& into) {
  note_copies(answers, into.declared);
  for (const probed_annotation& probed : answers.annotations) {
    if (probed.source->macro == "EC_TOLERANCE") {
      into.tolerance = read_tolerance(*this, probed);
    } else {
      (probed.source->macro == "EC_METRIC" ? into.metric : into.key) =
          read_measure(*this, probed, into.declared, into.around.declarations);
    }
  }
}

}  // namespace ec::bundler
