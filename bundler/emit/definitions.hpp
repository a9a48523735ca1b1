// The definition of a bundle that is a template, a member or inline.
//
// Only that definition can stand for it, so it hands the call to a function that is a wrapper like
// any other, its entry: one for each of EC_INSTANCES. Any other instance walks.
#pragma once

#include "bundler/emit/walk.hpp"

namespace ec::bundler {

/// What an entry has before its result, unless the generated header calls it.
inline constexpr const char* private_entry = "[[gnu::always_inline]] static inline ";

/// For the full runtime, at file scope. It writes nothing for other bundles, nor for an instance:
/// those are found among `all`, and written with their template.
void write_definition(const bundle& of, const std::vector<bundle>& all, bool is_in_header,
                      writer& out);

/// A definition with no entries.
void write_walking_definition(const bundle& of, const dialect& speaking, writer& out);

/// An explicit instantiation of each instance.
void write_instantiations(const std::vector<bundle>& all, writer& out);

}  // namespace ec::bundler
