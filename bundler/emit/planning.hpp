// What lets a bundle be verified and planned: see <ec/detail/planning.hpp>.
#pragma once

#include "bundler/emit/layout.hpp"

namespace ec::bundler {

/// Its adapters and checks, and those of its variants.
std::vector<const helper*> helpers_of(const bundle& of);

void add_planning_includes(const bundle& of, std::set<include>& into);

/// At global scope, ahead of the bundle: declares its adapters and checks, and defines its metrics.
void write_planning_functions(const bundle_layout& layout, writer& out);

/// Into the bundle's own scope, each variant's and then the bundle's. They return an initialiser
/// for the `planning` of its record.
std::string write_variant_planning(const bundle_layout& layout, std::size_t index, writer& out);
std::string write_planning_record(const bundle_layout& layout, writer& out);

}  // namespace ec::bundler
