// Comparator networks in generators.
#pragma once

#include <ec/staged.hpp>
#include <optional>
#include <vector>

#include "variants/common/networks.hpp"

namespace ec::lib::detail {

/// Larger ones would pass the limit on a kernel's size anyway.
using large_network = basic_network<31 * 31, 1 << 14>;

/// Returns the network's outputs. `input(wire)` is called when a wire is first needed, and a
/// minimum or a maximum that no output depends on is left out.
template <class Input>
auto stage_network(const large_network& network, const Input& input) {
  const std::span outputs(network.outputs.wires, network.outputs.size);
  std::vector<bool> is_needed(std::size(network.outputs.wires));
  for (const std::size_t wire : outputs) is_needed[wire] = true;
  std::vector<std::pair<bool, bool>> needs(network.size);
  for (std::size_t s = network.size; s-- != 0;) {
    const auto [low, high] = network.steps[s];
    needs[s] = {is_needed[low], is_needed[high]};
    is_needed[low] = is_needed[high] = is_needed[low] || is_needed[high];
  }

  using value = gen::value<gen::plain<decltype(input(0))>>;
  std::vector<std::optional<value>> wires(is_needed.size());
  const auto on = [&](std::size_t wire) -> value {
    return wires[wire] ? *wires[wire] : wires[wire].emplace(input(wire));
  };
  for (std::size_t s = 0; s < network.size; ++s) {
    const auto [low, high] = network.steps[s];
    if (!needs[s].first && !needs[s].second) continue;
    const value a = on(low);
    const value b = on(high);
    if (needs[s].first) wires[low] = gen::min(a, b);
    if (needs[s].second) wires[high] = gen::max(b, a);
  }
  std::vector<value> results;
  for (const std::size_t wire : outputs) results.push_back(on(wire));
  return results;
}

}  // namespace ec::lib::detail
