#pragma once

#include <ec/bundle.hpp>

/// How many primes there are below `limit`.
EC_BUNDLE
EC_METRIC(limit)
int count_primes(int limit);
