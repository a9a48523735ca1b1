#!/usr/bin/env bash
# examples/stats, unchanged, with ecbundle as a wrap from a git URL and linked statically.
source "$(dirname "$0")/common.sh"
need git
upstream=$(mktemp -d)
trap 'rm -rf "$work" "$upstream"' EXIT
tar -C "$SOURCE_ROOT" --exclude=./.git --exclude='./build*' -c . | tar -C "$upstream" -x
git -C "$upstream" init -q -b main
git -C "$upstream" add -A
git -C "$upstream" -c user.name=test -c user.email=test@example.com commit -qm test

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
ninja -C build
check_stats build/app
built=$(cd build/subprojects/ecbundle && find . -name '*.o' | cut -d/ -f2 | sort -u | xargs)
[[ $built == "bundler libecbundle.a.p planning" ]] || fail "the subproject built: $built"
