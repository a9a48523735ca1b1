#!/usr/bin/env bash
# examples/stats, unchanged, with ecbundle as a wrap from a git URL and linked statically.
# usage: wrap.sh [ECBUNDLE]. Given a tool, it uses that. Otherwise the subproject builds its own.
tool=${1:+$(realpath "$1")}
source "$(dirname "$0")/common.sh"
need git
upstream=$(mktemp -d)
trap 'rm -rf "$work" "$upstream"' EXIT
tar -C "$SOURCE_ROOT" --exclude=./.git --exclude='./build*' -c . | tar -C "$upstream" -x
git -C "$upstream" init -q -b main
git -C "$upstream" add -A
git -C "$upstream" -c user.name=test -c user.email=test@example.com commit -qm test

# With no tool at all, there is still the runtime.
CXX=$(command -v "$CXX") PATH=/usr/bin:/bin meson setup bare "$upstream" -Dtool=disabled
expect "Linking target libecbundle.so" ninja -C bare -n

cp -r "$SOURCE_ROOT/examples/stats" app
mkdir app/subprojects
cat > app/subprojects/ecbundle.wrap <<END
[wrap-git]
url = file://$upstream
revision = main

[provide]
dependency_names = ecbundle, ecbundle-lib
program_names = ecbundle
END
meson setup build app --force-fallback-for=ecbundle -Ddebug=false -Ddefault_library=static
wanted="cli libecbundle.a.p"
if [[ -n $tool ]]; then
  expect "Linking target subprojects/ecbundle/cli/ecbundle" ninja -C build -n
  export PATH=${tool%/*}:$PATH
  sed -i /program_names/d app/subprojects/ecbundle.wrap
  meson configure build -Decbundle:tool=disabled
  wanted=libecbundle.a.p
fi
ninja -C build
check_stats build/app
built=$(cd build/subprojects/ecbundle && find . -name '*.o' | cut -d/ -f2 | sort -u | xargs)
[[ $built == "$wanted" ]] || fail "the subproject built: $built"
