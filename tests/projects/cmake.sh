#!/usr/bin/env bash
# examples/stats with CMake.
source "$(dirname "$0")/common.sh"
need cmake make
install_package
cmake -S "$SOURCE_ROOT/examples/stats" -B build
cmake --build build --parallel 2
check_stats build/app
