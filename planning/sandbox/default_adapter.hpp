// Inputs for a bundle that has no adapter, and whose signature is plain enough to need none.
#pragma once

#include <ec/detail/trial.hpp>

namespace ec::detail::planning {

/// It stands for the default adapter of any bundle. Its `make` is null.
inline constexpr location nowhere{};
inline constexpr adapter_record default_adapter{"(default)", nowhere, nullptr, fit::exact, nullptr};

/// Every array has `size` random elements.
std::unique_ptr<trial> make_default_inputs(const plain_signature& signature, std::size_t size,
                                           std::uint64_t seed);

}  // namespace ec::detail::planning
