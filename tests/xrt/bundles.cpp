#include "tests/xrt/bundles.hpp"

#include <ec/xrt.hpp>

EC_VARIANT(on_card)
EC_REQUIRES(ec::xrt(kernel))
bool with_card(ec::context& ctx, [[maybe_unused]] std::string_view kernel,
               const std::function<void(ec::context&)>& inside) {
  return inside(ctx), true;
}

EC_VARIANT(on_card)
bool without_card(std::string_view /*kernel*/,
                  const std::function<void(ec::context&)>& /*inside*/) {
  return false;
}
