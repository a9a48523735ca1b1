#pragma once

#include <string>

/// The bytes of an xclbin with no bitstream, which XRT's no-op driver accepts. It has one kernel,
/// `name(float* v, uint64_t n, float factor)`, wired to one bank of DDR4.
std::string make_xclbin(const std::string& name);
