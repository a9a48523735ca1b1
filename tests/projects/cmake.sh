#!/usr/bin/env bash
# examples/stats with CMake, under Make and under Ninja: what each edit rebuilds.
source "$(dirname "$0")/common.sh"
need cmake make
install_package
cp -r "$SOURCE_ROOT/examples/stats" app
cat >> app/sum.cpp <<'END'
#ifdef EXTRA
namespace stats {
EC_VARIANT(sum) EC_RANK(9) EC_REQUIRES(v.size() == 10)
float sum_extra(std::span<const float> v) { return sum_portable(v); }
}
#endif
END
cat >> app/CMakeLists.txt <<'END'
set_source_files_properties(sum.cpp PROPERTIES COMPILE_DEFINITIONS "${EXTRA}")
find_package(ecbundle 0.1 REQUIRED COMPONENTS scheduling)
target_link_libraries(app PRIVATE ecbundle::scheduling)
END

rebuilt() { cmake --build build | grep -oE 'Generating|[a-z_0-9]+\.cpp\.o' | sort -u | xargs; }
for generator in "Unix Makefiles" Ninja; do
  rm -rf build
  cmake -S app -B build -G "$generator" -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build build --parallel 2
  check_stats build/app
  [[ $(rebuilt || true) == "" ]] || fail "$generator: a second build did something"

  sed -i '0,/^float sum_portable.*{$/s//&\n  (void)0;/' app/sum.cpp
  after_edit=$(rebuilt | tr ' ' '\n' | LC_ALL=C sort | xargs)
  [[ $after_edit == "Generating app_bundles_1_details.cpp.o sum.cpp.o" ]] ||
    fail "$generator: an edit to a body rebuilt: $after_edit"
  [[ $(rebuilt || true) == "" ]] || fail "$generator: a second build after an edit did something"
  expect "sum.cpp:$(grep -n '^float sum_portable' app/sum.cpp | cut -d: -f1))" env EC_PREFER=sum_portable build/app
done

# A file's own flags reach the tool.
cmake -B build -S app -DEXTRA=EXTRA
cmake --build build
expect "-> sum_extra" build/app

cat > app/twice.hpp <<'END'
#pragma once
#include <ec/bundle.hpp>
template <class F> EC_BUNDLE int twice(F f);
template <class F> EC_VARIANT(twice) EC_TARGETS() int in_turn(F f) { return f(f(1)); }
END
printf '#include "made.hpp"\nint main() { return twice([](int n) { return 3 * n; }) - 9; }\n' > app/twice.cpp
echo 'add_executable(twice twice.cpp)
ecbundle_generate(twice twice.hpp HEADER made.hpp)' >> app/CMakeLists.txt
cmake --build build
build/twice || fail "the generated header did not serve"

echo 'find_package(ecbundle REQUIRED COMPONENTS telepathy)' >> app/CMakeLists.txt
[[ $(cmake -B build -S app 2>&1 || true) == *"part 'telepathy' is not installed"* ]] || fail "it found any part"
