#include "bundler/rank/counterexample.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "bundler/syntax.hpp"

namespace ec::bundler {
namespace {

using family = scalar::family;

std::string subject(const formula& source, const function& declared) {
  if (source.op == operation::cpu) return "ec::cpu." + source.key;
  std::string text;
  for (std::size_t i = 0; i < source.text.size(); ++i) {
    if (source.text[i] == parameter_mark) {
      text += declared.parameters.at(static_cast<std::size_t>(source.text[++i] - 1)).name;
    } else {
      text += source.text[i];
    }
  }
  return as_written(text);
}

std::string real_text(const z3::expr& value, unsigned width) {
  z3::context& context = value.ctx();
  if (Z3_fpa_is_numeral_nan(context, value)) return "NaN";
  const z3::expr bits = z3::expr(context, Z3_mk_fpa_to_ieee_bv(context, value)).simplify();
  const std::uint64_t raw = bits.get_numeral_uint64();
  return width == 32 ? fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(raw)))
                     : fmt::format("{}", std::bit_cast<double>(raw));
}

std::string fact(const formula& source, const z3::expr& value, const std::string& name,
                 const logic& solver) {
  const unsigned width = source.type.bits;
  if (source.type.kind == family::boolean) {
    if (value.is_true()) return name;
    const bool compound =
        name.find_first_of("=<>") != std::string::npos && name.find(' ') != std::string::npos;
    return compound ? "!(" + name + ")" : "!" + name;
  }
  if (source.type.kind == family::floating) return name + " == " + real_text(value, width);
  const std::uint64_t bits = value.get_numeral_uint64();
  if (source.type.kind == family::text) {
    const auto literal = solver.literal(bits);
    return literal ? name + " == " + *literal
                   : fmt::format("{} not among {}", name, fmt::join(solver.literals(), ", "));
  }
  const unsigned unused = 64 - width;
  for (const auto& [enumerator, number] : source.enumerators) {
    if (number << unused == bits << unused) return name + " == " + enumerator;
  }
  if (source.type.kind == family::pointer && bits == 0) return name + " == nullptr";
  if (source.type.kind != family::signed_int) return fmt::format("{} == {}", name, bits);
  return fmt::format("{} == {}", name, static_cast<std::int64_t>(bits << unused) >> unused);
}

/// Fixes `each` at the simplest value that `conditions` allow, and returns it.
z3::expr simplest(const unknown& each, std::vector<z3::expr>& conditions, z3::model& witness,
                  logic& solver) {
  const auto allows = [&](const z3::expr& wish) {
    conditions.push_back(wish);
    if (solver.check(conditions) == z3::sat) {
      witness = solver.witness();
      return true;
    }
    conditions.pop_back();
    return false;
  };
  const scalar type = each.source->type;
  if (each.value.is_bv()) {
    // From the top bit down, as many as possible equal to the sign: the least magnitude.
    const auto bit = [&](unsigned i) { return each.value.extract(i, i); };
    const int sign = type.kind == family::signed_int && !allows(bit(type.bits - 1) == 0) ? 1 : 0;
    for (unsigned i = type.bits; i-- > 0;) {
      const z3::expr wish = bit(i) == sign;
      if (witness.eval(wish, true).is_true()) {
        conditions.push_back(wish);
      } else {
        allows(wish);
      }
    }
  }
  z3::expr value = witness.eval(each.value, true);
  conditions.emplace_back(value.ctx(), Z3_mk_eq(value.ctx(), each.value, value));
  return value;
}

}  // namespace

std::optional<std::string> counterexample(const z3::expr& claim, std::vector<z3::expr> assumptions,
                                          const function& declared, logic& solver) {
  std::vector<z3::expr> conditions = assumptions;
  conditions.push_back(!claim);
  if (solver.check(conditions) != z3::sat) return std::nullopt;
  z3::model witness = solver.witness();
  std::vector<std::pair<z3::expr, std::string>> facts;
  for (const unknown& each : solver.unknowns()) {
    const z3::expr value = simplest(each, conditions, witness, solver);
    facts.emplace_back(conditions.back(),
                       fact(*each.source, value, subject(*each.source, declared), solver));
  }

  // A fact can go if the others refute the claim without it.
  assumptions.push_back(claim);
  for (std::size_t i = facts.size(); i-- > 0;) {
    std::vector<z3::expr> without = assumptions;
    for (std::size_t j = 0; j < facts.size(); ++j) {
      if (j != i) without.push_back(facts[j].first);
    }
    if (solver.check(without) == z3::unsat)
      facts.erase(facts.begin() + static_cast<std::ptrdiff_t>(i));
  }
  std::string text;
  for (const auto& [condition, words] : facts) text += (text.empty() ? "" : " && ") + words;
  return text;
}

}  // namespace ec::bundler
