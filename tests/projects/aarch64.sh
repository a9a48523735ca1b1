#!/usr/bin/env bash
# examples/highway and dispatch/ with its reader of plans, cross-compiled and run under qemu. usage: aarch64.sh ECBUNDLE
tool=$(realpath "$1")
source "$(dirname "$0")/common.sh"
need aarch64-linux-gnu-g++ qemu-aarch64
example=$SOURCE_ROOT/examples/highway
mkdir headers
ln -s "$(pkg-config --variable=includedir libhwy)/hwy" headers/hwy
ln -s /usr/include/nlohmann headers/nlohmann
flags=(-std=c++20 -I"$SOURCE_ROOT" -I"$SOURCE_ROOT/include" -I"$example" -isystem headers)

"$tool" generate --werror -o bundles.cpp "$example"/dot.{hpp,cpp} -- --target=aarch64-linux-gnu "${flags[@]}"
printf '#include "%s"\n' "$SOURCE_ROOT"/{base,dispatch,planning/runtime,planning/runtime/learning}/*.cpp "$SOURCE_ROOT"/base/files/{file,json*}.cpp > runtime.cpp
# This build has no devices.
echo "bool ec::detail::device_warmup::advance(const candidate&, arguments) { return false; }" >> runtime.cpp
aarch64-linux-gnu-g++ "${flags[@]}" -static -o dot runtime.cpp bundles.cpp "$example"/{dot,main}.cpp
expect "-> N_NEON" qemu-aarch64 ./dot
EC_DISABLE=cpu.neon expect "-> N_SCALAR::dot_simd" qemu-aarch64 ./dot
