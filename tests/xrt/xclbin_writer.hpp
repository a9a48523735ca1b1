#pragma once

#include <string>
#include <vector>

struct kernel_signature {
  std::string name;
  /// C types. Those that end in `*` are buffers, and a `float` is the only scalar of four bytes.
  std::vector<std::string> parameters;
};

/// The bytes of an xclbin with no bitstream, which XRT's no-op driver accepts. Every buffer is
/// wired to one bank of DDR4.
std::string make_xclbin(const std::vector<kernel_signature>& kernels);
