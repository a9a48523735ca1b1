#include <ec/introspect.hpp>
#include <ec/specialize.hpp>

#include "tests/specialize/bundles.hpp"
#include "tests/support/check.hpp"

TEST_CASE("without LLVM a generator never applies, and says so") {
  ec::gen::configure({.mode = ec::gen::mode::blocking});
  CHECK(!ec::gen::has_compiler());
  CHECK(made::tagged(1, 2) == -5);
  const auto& power = ec::bundle_of<made::power>();
  CHECK(power.prepare(2, 3).variant().name() == "power_portable");
  CHECK(power.explain(2, 3).str() == test::has("ecbundle was built without LLVM"));
  CHECK(test::message_of<ec::no_variant>([] { made::alone(1); }) == test::has("without LLVM"));
}
