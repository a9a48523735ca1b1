peers = []
foreach name : ['tbb', 'fmt']
  peers += dependency(name, required: wanted, disabler: true, include_type: 'system')
endforeach

fast_peers = [
  static_library('eigen-peer', 'eigen.cpp', include_directories: private_include,
    # g++ 12 warns of its own AVX-512 headers.
    cpp_args: ['-march=native', '-DNDEBUG', '-w'],
    dependencies: dependency('eigen3', required: wanted, disabler: true, include_type: 'system')),
  static_library('textbook-peer', 'textbook.cpp', 'libraries.cpp', include_directories: private_include,
    dependencies: [peers, highway, highway_contrib]),
]
benchmark('library-planned',
  executable('library-benchmark', 'chart.cpp', 'main.cpp', '../race.cpp', 'sweep.cpp',
    'targets.cpp', '../../tests/support/process.cpp',
    link_with: fast_peers, override_options: lightly_optimised,
    dependencies: [ratios, ecbundle_lib_dep, peers]),
  args: [ecbundle, ecbundle_lib],
  env: {'EC_LEARN': 'off', 'EC_PLAN': meson.current_build_dir() / 'plan.json'},
  timeout: 3600)

# scripts/setup installs that Python.
exports = shared_module('exports', 'race/exports.cpp', dependencies: ecbundle_lib_dep)
foreach name, mode : {'': 'one-core', '-avx2': 'avx2', '-all-cores': 'all-cores', '-scaling': 'scaling'}
  benchmark('library' + name, find_program('env'),
    args: [meson.project_source_root() / 'build-python/bin/python', files('race/main.py'), exports, mode],
    timeout: 600)
endforeach
