// The files that `ec-price` writes, or may.
#pragma once

#include <filesystem>

#include "cli/price/portfolio.hpp"

namespace ec::cli {

struct named_file {
  /// What the command line calls it.
  const char* role;
  /// Empty if it is not given.
  std::string path;
};

/// Throws `std::runtime_error` if two are one file, by whatever names.
void check_distinct(const std::vector<named_file>& files);

/// One for this run in the cache, or none if that cannot be written.
std::filesystem::path default_checkpoint(const std::vector<position>& portfolio,
                                         std::uint64_t seed);

/// Leaves it if another run has it.
void remove_checkpoint(const std::filesystem::path& file);

}  // namespace ec::cli
