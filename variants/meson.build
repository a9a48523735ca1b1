# ec::lib is built with ecbundle like any user's code, on the public API alone.
highway = dependency('libhwy', required: get_option('lib'))
highway_contrib = dependency('libhwy-contrib', required: get_option('lib'))
if not (highway.found() and highway_contrib.found())
  ecbundle_lib = disabler()
  ecbundle_lib_dep = disabler()
  subdir_done()
endif

# The sources hold no annotations; they are read so that a change to them makes a plan stale.
sort_sources = files('sort/serial.cpp', 'sort/split.cpp')
lib_bundles = custom_target(
  input: files('../include/ec/lib/sort.hpp', 'sort/variants.hpp') + sort_sources,
  output: 'lib_bundles.cpp',
  depfile: 'lib_bundles.d',
  command: generate,
)
ecbundle_lib = build_target('ecbundle-lib',
  sort_sources,
  lib_bundles,
  include_directories: private_include,
  dependencies: [ecbundle_dep, highway, highway_contrib],
  kwargs: optional_part,
)
ecbundle_lib_dep = declare_dependency(link_with: ecbundle_lib, dependencies: ecbundle_dep)
meson.override_dependency('ecbundle-lib', ecbundle_lib_dep)
if top_level
  pkgconfig.generate(ecbundle_lib, description: 'The ecbundle function library', requires: 'ecbundle')
endif
