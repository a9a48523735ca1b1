// A CSV file of options. docs/pricing.md has its columns.
#pragma once

#include <ec/pricing.hpp>
#include <string>
#include <variant>
#include <vector>

#include "base/files/table_format.hpp"

namespace ec::cli {

struct position {
  std::string id;
  std::variant<ec::pricing::black_scholes, ec::pricing::heston> model;
  ec::pricing::contract option;
  double accuracy;
};

/// What is left out is told on standard error. Throws `std::runtime_error`, with the line and
/// column.
std::vector<position> read_portfolio(const std::string& file,
                                     const detail::files::table_format& format);

}  // namespace ec::cli
