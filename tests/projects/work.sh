#!/usr/bin/env bash
# examples/work, `ecbundle partition` and ec-price, from `meson install`.
source "$(dirname "$0")/common.sh"
install_package
meson setup build "$SOURCE_ROOT/examples/work" -Dwerror=true -Dwarning_level=3
ninja -C build
expect "circle: 3.14" build/darts
echo '{"work": [[6], [3]], "setup": [[0], [0]]}' > problem.json
expect "makespan 2 s" ecbundle partition problem.json
XDG_CACHE_HOME=$work expect '"id": "ks9"' ec-price --json "$SOURCE_ROOT/examples/pricing/options.csv"
