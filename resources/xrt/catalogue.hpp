// The xclbins that the program has offered.
#pragma once

#include <ec/xrt.hpp>

namespace ec::detail {

/// Never freed.
struct bitstream {
  std::string file;
  ::xrt::xclbin contents;
  /// Each kernel's name, and how many arguments it takes.
  std::vector<std::pair<std::string, std::size_t>> kernels;

  [[nodiscard]] std::optional<std::size_t> arity(std::string_view kernel) const;
};

/// The first that has this kernel, from EC_XCLBIN and then `add_xclbin`; or null, with `why_not`.
const bitstream* find_bitstream(std::string_view kernel, std::string& why_not);

}  // namespace ec::detail
