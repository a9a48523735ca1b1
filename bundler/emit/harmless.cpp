#include "bundler/emit/harmless.hpp"

#include <algorithm>

namespace ec::bundler {

bool is_harmless(const formula& part, bool is_metric) {
  using family = scalar::family;
  if (part.type.kind == family::floating || part.type.kind == family::text) return false;
  const auto right_is_constant_below = [&](std::uint64_t limit) {
    const formula& right = part.operands[1];
    return right.op == operation::constant && right.integer > 0 && right.integer < limit;
  };
  switch (part.op) {
    case operation::term: return part.is_plain_read;
    case operation::cpu: return false;
    case operation::negate:
    case operation::add:
    case operation::subtract:
    case operation::multiply:
      if (part.type.kind == family::signed_int && !is_metric) return false;
      break;
    case operation::divide:
    case operation::remainder:
      if (!right_is_constant_below(INT32_MAX)) return false;
      break;
    case operation::shift_left:
    case operation::shift_right:
      if (!right_is_constant_below(part.type.bits)) return false;
      break;
    default: break;
  }
  return std::ranges::all_of(part.operands,
                             [&](const formula& each) { return is_harmless(each, is_metric); });
}

}  // namespace ec::bundler
