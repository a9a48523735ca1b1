// XRT's no-op driver: buffers keep their data, and runs compute nothing.
#pragma once

#include "tests/support/process.hpp"

/// Offers the driver as a user would, from a directory that can hold xclbins too.
struct noop_driver {
  test::scratch home;

  noop_driver() {
    std::filesystem::create_directory(home.path() / "lib");
    std::filesystem::create_symlink(test::given("NOOP_DRIVER"),
                                    home.path() / "lib/libxrt_noop.so.2");
    setenv("XILINX_XRT", home.path().c_str(), 1);
    setenv("XCL_EMULATION_MODE", "noop", 1);
  }
};
