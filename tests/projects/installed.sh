#!/usr/bin/env bash
# examples/stats against `meson install`: building, rebuilding, and as a unity build.
source "$(dirname "$0")/common.sh"
install_package
# That would break the standard library's own includes.
! grep -E -- '-isystem ?/usr/include( |$)' "$(pkg-config --variable=pcfiledir ecbundle)"/*.pc || fail "see above"
cp -r "$SOURCE_ROOT/examples/stats" app
cat >> app/sum.cpp <<'END'
#ifdef EXTRA
namespace stats {
EC_VARIANT(sum) EC_RANK(9) EC_REQUIRES(v.size() == 10)
float sum_extra(std::span<const float> v) { return sum_portable(v); }
}
#endif
END

meson setup build app -Dwerror=true -Dwarning_level=3
ninja -C build
check_stats build/app
expect "no work to do" ninja -C build
libraries=$(ldd build/app)
[[ $libraries == *libecbundle* ]] || fail "the runtime is not linked"
! grep -E '^\s*lib(LLVM|clang|z3|hwloc|udev|mpi|OpenCL|cuda|xrt)' <<<"$libraries" || fail "it links a heavy library"

# pkg-config's flags are all that a C compiler needs to link it.
read -ra shared < <(pkg-config --libs ecbundle)
read -ra static < <(pkg-config --static --libs ecbundle)
cc=$(sed -E 's/g\+\+([^/]*)$/gcc\1/; s/c\+\+$/cc/' <<<"$GCC")
"$cc" build/app.p/*.o "${shared[@]}" -o by-gcc
LD_LIBRARY_PATH=$(pkg-config --variable=libdir ecbundle) check_stats ./by-gcc
"$cc" -static build/app.p/*.o "${static[@]}" -o static
# It loads no library, since that would bring in a C library of any version.
mkdir trap
"$cc" -shared -fPIC -x c -o trap/libhwloc.so.15 - <<<'__attribute__((constructor)) void f(void) { __builtin_trap(); }'
"$GCC" -static -pthread -x c++ -o thread - <<<$'#include <thread>\nint main() { std::thread([] {}).join(); }'
if ./thread; then
  LD_LIBRARY_PATH=$PWD/trap expect "sum of 4000000 = 1e+06" ./static
  (($(nproc) == 1)) || expect "-> sum_threads" ./static
else
  echo "SKIPPED: no static program from $GCC can start a thread"
fi

# A changed flag regenerates.
meson configure build -Dcpp_args=-DEXTRA
ninja -C build
expect "-> sum_extra" build/app

meson setup unity app -Dunity=on -Dcpp_args=-DEXTRA
ninja -C unity
expect "-> sum_extra" unity/app

mkdir sorter
cat > sorter/meson.build <<'END'
project('sorter', 'cpp', default_options: ['cpp_std=c++20'])
executable('sorter', 'main.cpp', dependencies: dependency('ecbundle-lib'))
END
cat > sorter/main.cpp <<'END'
#include <cstdio>
#include <ec/lib/sort.hpp>
int main() {
  int values[] = {3, 1, 2};
  ec::lib::sort(values);
  std::printf("%d %d %d\n", values[0], values[1], values[2]);
}
END
meson setup sorter/build sorter
ninja -C sorter/build
expect "1 2 3" sorter/build/sorter

# A plan made by the installed tool reaches a program.
export XDG_CACHE_HOME=$work/cache
expect "and up" ecbundle plan "$(find "$prefix" -name libecbundle-lib.so)" --bundle sort --max-metric 8 --patience 0
EC_TRACE=1 expect "planned at" sorter/build/sorter
expect "sort_vqsort" ecbundle list "$(find "$prefix" -name libecbundle-lib.so)"
