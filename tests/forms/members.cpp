#include "tests/forms/members.hpp"

namespace forms {

// NOLINTBEGIN(readability-convert-member-functions-to-static): a variant has its bundle's form.
std::string filter::run_three(values /*v*/) const { return "three"; }
std::string filter::run_special(values /*v*/) const { return "special"; }
std::string filter::run_any(values /*v*/) const { return "any"; }
std::string filter::run_threads(ec::context& ctx, values /*v*/) const {
  ctx.parallel_for(2, [](std::size_t /*begin*/, std::size_t /*end*/) {});
  return "threads " + std::to_string(ctx.cores());
}

std::string shape::draw_shape(int /*size*/) const { return "shape"; }
std::string circle::draw_circle(int size) const { return "circle on " + shape::draw(size); }
// NOLINTEND(readability-convert-member-functions-to-static)

EC_VARIANT(filter::run)
EC_RANK(3)
EC_REQUIRES(of.taps() == 7)
std::string run_from_outside([[maybe_unused]] const filter& of, std::span<float> /*v*/) {
  return "outside";
}

EC_STRATEGY(circle::draw)
std::string_view any_circle(const circle& /*drawn*/, int /*size*/) { return "draw_circle"; }

}  // namespace forms
