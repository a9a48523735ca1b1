#pragma once

#include <ec/bundle.hpp>
#include <span>

namespace blas {

/// `b` is at least as long as `a`.
EC_BUNDLE
EC_METRIC(a.size())
float dot(std::span<const float> a, std::span<const float> b);

}  // namespace blas
