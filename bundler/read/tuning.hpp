// EC_TUNE: a template variant for each combination of values.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

/// In order, with the last parameter changing fastest. Without EC_TUNE it is the variant itself,
/// and after an error there is none.
std::vector<variant> combinations_of(const variant& written, const marked_function& marked,
                                     diagnostics& found);

/// Gives a combination its name, and a way to be called from any scope.
void name_combination(const cursor& instance, function& declared);

/// What a combination has after its name, "<16, 1>"; or nothing.
std::string tuned_values(const function& declared);

}  // namespace ec::bundler
