#!/usr/bin/env bash
# examples/c_library: what its maintainer does, and then its release archive with no ecbundle in reach.
source "$(dirname "$0")/common.sh"
need make qemu-x86_64 qemu-aarch64 aarch64-linux-gnu-gcc
[[ $(uname -m) == x86_64 ]] || { echo "SKIPPED: this is not x86-64"; exit 77; }
plain_path=$PATH
install_package
cp -r "$SOURCE_ROOT/examples/c_library" checkout
cmp checkout/include/ec/annotations.h "$SOURCE_ROOT/include/ec/annotations.h"
strict=(CFLAGS="-O2 -Wall -Wextra -Wpedantic -Werror")

make -C checkout check-dispatch dist
expect "crc32c_sse42" make -C checkout -j2 verify "${strict[@]}"
sed -i 's/size >= 32, /size >= 64, /' checkout/src/adler32_avx2.c
! make -C checkout check-dispatch || fail "a changed clause went unnoticed"

export PATH=$plain_path
unset PKG_CONFIG_PATH
tar -xf checkout/tinysum.tar.gz
cd tinysum
right="all answers are right"
for compiler in gcc "${CLANG%++}"; do
  expect "$right" make check CC="$compiler" OUT="${compiler##*/}" "${strict[@]}"
done
[[ $(ldd gcc/libtinysum.so | grep -c '=>') == 1 ]] || fail "it loads more than libc: $(ldd gcc/libtinysum.so)"
expect "$right" env EC_ENABLE=cpu.sse2 gcc/known_answers

# ran QEMU ARGUMENTS...: the variants that it has run.
ran() {
  expect "$right" "$1" -d in_asm -D trace "${@:2}"
  sed -nE 's/^IN: (crc32c_.*|adler32_(avx2|neon))$/\1/p' trace | sort -u | xargs
}
gcc -static gcc/*/*.o -o linked
[[ $(ran qemu-x86_64 -cpu core2duo linked) == crc32c_portable ]] || fail "on a Core 2"
[[ $(ran qemu-x86_64 -cpu Nehalem linked) == crc32c_sse42 ]] || fail "on Nehalem"
[[ $(ran qemu-x86_64 -cpu Haswell,check=off linked) == "adler32_avx2 crc32c_sse42" ]] || fail "on Haswell"
[[ $(ran qemu-x86_64 -cpu Haswell,check=off,-xsave linked) == crc32c_sse42 ]] || fail "with AVX turned off"

expect "$right" make check CC=aarch64-linux-gnu-gcc OUT=arm RUN="qemu-aarch64 -L /usr/aarch64-linux-gnu" "${strict[@]}"
aarch64-linux-gnu-gcc -static arm/*/*.o -o arm/linked
[[ $(ran qemu-aarch64 arm/linked) == "adler32_neon crc32c_armv8" ]] || fail "on AArch64"
[[ $(EC_DISABLE=cpu.crc,cpu.neon ran qemu-aarch64 arm/linked) == crc32c_portable ]] || fail "on a masked AArch64"
