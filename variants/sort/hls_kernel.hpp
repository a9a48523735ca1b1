#pragma once

#include <cstdint>

namespace ec::lib::detail {

/// How many keys the FPGA's own memory holds twice over.
inline constexpr std::uint64_t hls_sort_capacity = 1 << 19;

}  // namespace ec::lib::detail

extern "C" void ec_sort32(std::int32_t* keys, std::uint64_t n);
extern "C" void ec_sort64(std::int64_t* keys, std::uint64_t n);
