// The three steps of a tiled Cholesky factorisation. A tile is n by n, row after row.
#pragma once

#include <cstddef>
#include <ec/bundle.hpp>
#include <span>

using tile = std::span<double>;
using const_tile = std::span<const double>;

/// Replaces the lower triangle of a by l, where a = l l'. Throws `std::domain_error` if there is no
/// such l.
EC_BUNDLE
EC_METRIC(n)
void factor(std::size_t n, tile a);

/// a = a / l'
EC_BUNDLE
EC_METRIC(n)
void divide(std::size_t n, const_tile l, tile a);

/// c = c - a b'
EC_BUNDLE
EC_METRIC(n)
void update(std::size_t n, const_tile a, const_tile b, tile c);
