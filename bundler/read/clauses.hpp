// Turning what clang made of each annotation into the model's clauses, ranks and metrics.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/definitions.hpp"
#include "bundler/read/headers.hpp"
#include "bundler/read/probes.hpp"

namespace ec::bundler {

struct clause_reader {
  unit& parsed;
  header_map& headers;
  definition_reader& definitions;
  diagnostics& found;

  void read(const probe_result& answers, variant& into);
  void read(const probe_result& answers, bundle& into);
};

}  // namespace ec::bundler
