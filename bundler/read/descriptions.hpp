// What is particular to reading an EC_MAPREDUCE or EC_GENERATOR function.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

/// A description runs after its function has returned. Reports whatever in it would then dangle.
void check_lifetimes(unit& parsed, const marked_function& marked, const variant& description,
                     diagnostics& found);

/// Whether this is one of the DSL's own headers.
bool is_dsl_header(std::string_view file);

/// Clang's complaint about code in the DSL, without the long names of its types.
std::string abridged(std::string complaint);

/// Such as "x86_64-pc-linux-gnu".
std::string target_triple(unit& parsed);

}  // namespace ec::bundler
