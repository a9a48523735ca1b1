// A library's own switches, such as `#ifndef NO_AVX512`. A standalone file includes the header that
// has them, and is compiled long after it was made, so it must ask them again.
#pragma once

#include "bundler/diagnostics.hpp"

namespace ec::bundler {

/// The conditions of the `#if`s around a place in a header, outermost first. It leaves out those
/// whose macros the header goes on to change, as it does its guard.
std::vector<std::string> conditions_at(const place& where);

}  // namespace ec::bundler
