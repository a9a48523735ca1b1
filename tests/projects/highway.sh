#!/usr/bin/env bash
# examples/highway with the compiler given as the argument.
source "$(dirname "$0")/common.sh"
need "$1"
install_package
CXX=$1 meson setup build "$SOURCE_ROOT/examples/highway" -Dwerror=true -Dwarning_level=2
ninja -C build
expect "N_SCALAR::dot_simd gives 2002" build/dot
EC_DISABLE=cpu.sse2,cpu.neon expect "-> N_SCALAR::dot_simd" build/dot
[[ $(uname -m) != x86_64 ]] || expect "N_AVX3::dot_simd" build/dot
