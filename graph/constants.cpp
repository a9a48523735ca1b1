#include "graph/constants.hpp"

namespace ec::detail::graph {
namespace {

bool equals(constant value, std::int64_t number) {
  return value.bits == converted(value.type, constant::of(number)).bits;
}

}  // namespace

constant converted(kind type, constant value) {
  return with_value({type}, [&]<class To>(To) {
    return with_value(value, [](auto from) { return constant::of(static_cast<To>(from)); });
  });
}

bool is_neutral(op code, constant value) {
  switch (code) {
    // -0.0 + 0.0 is not -0.0.
    case op::add: return value.bits == converted(value.type, constant::of(-0.0)).bits;
    case op::subtract:
    case op::bit_or:
    case op::bit_xor:
    case op::shift_left:
    case op::shift_right: return equals(value, 0);
    case op::multiply:
    case op::divide: return equals(value, 1);
    case op::bit_and: return equals(value, -1);
    default: return false;
  }
}

bool is_absorbing(op code, constant value) {
  if (is_floating(value.type)) return false;
  if (code == op::bit_or) return equals(value, -1);
  return (code == op::multiply || code == op::bit_and) && equals(value, 0);
}

}  // namespace ec::detail::graph
