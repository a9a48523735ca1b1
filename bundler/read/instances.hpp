// The instances of a template bundle that EC_INSTANCES names, and uses of those that it does not.
#pragma once

#include "bundler/model.hpp"
#include "bundler/read/marked.hpp"

namespace ec::bundler {

struct instance_name {
  const annotation* source;
  /// Where it begins in that.
  std::size_t offset;
  std::string written;
  /// In full, so that '&' can go before it in the bundle's namespace.
  std::string whole;
};

/// Of a member, an item may leave out the class, or name that alone.
std::vector<instance_name> instance_names(const marked_function& marked, const function& generic);

/// Declarations whose names start with `stem`. One of them compiles if it is an instance.
std::string instance_probes(const std::string& stem, const instance_name& named,
                            const cursor& pattern, const function& generic);

std::optional<cursor> instance_found(const std::map<std::string, cursor>& probes,
                                     const std::string& stem, const cursor& pattern);

/// Reports what generated code could not say of it.
std::optional<bundle> make_instance(const bundle& generic, const cursor& instance,
                                    const instance_name& named, diagnostics& found);

/// Reports each use in `source` of an instance of `patterns` that is not `listed`. Both have
/// clang's names.
void check_uses(unit& parsed, const std::string& source, const std::set<std::string>& patterns,
                const std::set<std::string>& listed, diagnostics& found);

}  // namespace ec::bundler
