// The real binary, with no GPU in sight.
#include <ec/introspect.hpp>

#include "tests/cuda/bundles.hpp"
#include "tests/support/check.hpp"

TEST_CASE("without a device the call falls back") {
  const std::vector<float> x{2};
  std::vector<float> y{1};
  CHECK(on_cuda::saxpy(3, x, y) == -1);
  CHECK(y[0] == 7);
  const ec::verdict said = ec::bundle_of<on_cuda::saxpy>().explain(3, x, y).verdicts[0];
  CHECK(said.outcome == ec::outcome::unavailable);
  CHECK_FALSE(said.note.empty());
}
