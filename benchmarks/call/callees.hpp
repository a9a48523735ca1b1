// The same empty work behind each way of dispatching. Each is out of line, in another file than
// its caller and than its wrapper, as a real kernel would be.
#pragma once

#include <cstddef>
#include <ec/bundle.hpp>

namespace callees {

float direct(const float* data, std::size_t n);
float cloned(const float* data, std::size_t n);
float highway(const float* data, std::size_t n);

/// Three variants: for n < 16, for n >= 64 with AVX2, and portable.
EC_BUNDLE
float bundled(const float* data, std::size_t n);

/// The same, but with a clause that reads memory, which makes the wrapper a chain of `if`s.
EC_BUNDLE
float chained(const float* data, std::size_t n);

/// Leases one "dma".
EC_BUNDLE
float leasing(const float* data, std::size_t n);

}  // namespace callees
