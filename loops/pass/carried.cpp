#include "loops/pass/carried.hpp"

#include "loops/pass/names.hpp"

namespace ec::detail::loops {
namespace {

std::optional<reload> as_reload(PHINode& phi, const Loop& loop, ScalarEvolution& evolution,
                                int depth = 0) {
  Value* latest = phi.getIncomingValueForBlock(loop.getLoopLatch());
  if (auto* source = dyn_cast<PHINode>(latest);
      source != nullptr && source->getParent() == loop.getHeader()) {
    std::optional<reload> found =
        depth < 8 ? as_reload(*source, loop, evolution, depth + 1) : std::nullopt;
    if (found) std::tie(found->phi, found->source) = std::pair(&phi, source);
    return found;
  }
  auto* conversion = dyn_cast<CastInst>(latest);
  auto* load = dyn_cast<LoadInst>(conversion != nullptr ? conversion->getOperand(0) : latest);
  if (load == nullptr || !loop.contains(load)) return std::nullopt;
  const auto* address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load->getPointerOperand()));
  if (address == nullptr || address->getLoop() != &loop) return std::nullopt;
  const auto* step = dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution));
  if (step == nullptr || !is_known_before(loop, address->getStart(), evolution))
    return std::nullopt;
  return reload{&phi,    load,      address->getStart(), step->getValue()->getSExtValue(),
                nullptr, conversion};
}

}  // namespace

bool is_known_before(const Loop& root, const SCEV* value, ScalarEvolution& evolution) {
  if (isa<SCEVCouldNotCompute>(value) || !evolution.isLoopInvariant(value, &root)) return false;
  return !SCEVExprContains(value, [&](const SCEV* part) {
    if (const auto* quotient = dyn_cast<SCEVUDivExpr>(part))
      return !evolution.isKnownNonZero(quotient->getRHS());
    const auto* sequence = dyn_cast<SCEVAddRecExpr>(part);
    return sequence != nullptr &&
           (!sequence->getLoop()->contains(&root) || !sequence->getLoop()->isLoopSimplifyForm());
  });
}

std::variant<carried_values, obstacle> carried_by(const Loop& loop, const Loop& root,
                                                  ScalarEvolution& evolution) {
  carried_values found;
  for (PHINode& phi : loop.getHeader()->phis()) {
    const auto* sequence = evolution.isSCEVable(phi.getType())
                               ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi))
                               : nullptr;
    if (sequence != nullptr && sequence->getLoop() == &loop &&
        is_known_before(root, sequence->getStepRecurrence(evolution), evolution)) {
      found.inductions.push_back({&phi, sequence->getStepRecurrence(evolution)});
      continue;
    }
    const auto named = [&] {
      const std::string name = variable_name(phi);
      return name.empty() ? "a value" : "'" + name + "'";
    };
    if (auto reduced = &loop == &root ? as_reduction(phi, loop) : std::nullopt) {
      if (reduced->needs_its_order(loop))
        return obstacle{named() +
                        " is a floating-point reduction, and reassociation is not allowed"};
      found.reductions.push_back(std::move(*reduced));
    } else if (const auto reloaded =
                   &loop == &root ? as_reload(phi, loop, evolution) : std::nullopt) {
      found.reloads.push_back(*reloaded);
    } else {
      return obstacle{named() + " depends on the iteration before"};
    }
  }
  return found;
}

}  // namespace ec::detail::loops
