// The bundles of callees.hpp, for a standalone file.
#pragma once

#include <ec/annotations.h>
#include <cstddef>

EC_BUNDLE
float alone_by_cpu(const float* data, std::size_t n);
EC_BUNDLE
float alone_bundled(const float* data, std::size_t n);
EC_BUNDLE
float alone_chained(const float* data, std::size_t n);
