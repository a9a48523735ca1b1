#include "bundler/rank/rank.hpp"

#include "bundler/parallel.hpp"
#include "bundler/rank/coverage.hpp"
#include "bundler/rank/order.hpp"

namespace ec::bundler {
namespace {

/// Bundles share a Z3 context, which is slow to make, in fixed batches: what a context has seen can
/// sway the solver, so that must not depend on how threads are scheduled.
constexpr std::size_t batch_size = 16;

void rank_bundle(bundle& each, z3::context& context, diagnostics& found) {
  logic solver(context, each);
  const ranking sorted = static_order(each, solver);
  // Too little is known of what depends on a template parameter.
  if (!each.declared.is_generic) check_coverage(each, sorted, solver, found);
  std::vector<variant> ranked;
  for (const std::size_t i : sorted.order) ranked.push_back(std::move(each.variants[i]));
  each.variants = std::move(ranked);
}

}  // namespace

void rank(std::vector<bundle>& bundles, unsigned jobs, diagnostics& found) {
  std::vector<diagnostics> batches((bundles.size() + batch_size - 1) / batch_size);
  share_out(batches.size(), jobs, [&](const auto& next) {
    for (std::size_t batch = next(); batch < batches.size(); batch = next()) {
      z3::context context;
      const std::size_t end = std::min(bundles.size(), (batch + 1) * batch_size);
      for (std::size_t i = batch * batch_size; i < end; ++i) {
        if (!bundles[i].variants.empty()) rank_bundle(bundles[i], context, batches[batch]);
      }
    }
  });
  for (const diagnostics& batch : batches) found.append(batch);
}

}  // namespace ec::bundler
