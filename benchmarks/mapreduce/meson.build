openmp = dependency('openmp', required: wanted, disabler: true)
loops = []
# The same plain loop, for any CPU and for this one.
foreach name, flags : {'portable': [], 'native': ['-march=native']}
  loops += static_library('kmeans-' + name, 'kmeans_loop.cpp', include_directories: private_include,
    cpp_args: flags + ['-DKMEANS_LOOP=kmeans_' + name])
endforeach
loops += static_library('reducing-peers', 'peers.cpp', include_directories: private_include,
  cpp_args: '-march=native', dependencies: [openmp, dependency('tbb', required: wanted, disabler: true)])

benchmark('mapreduce',
  executable('mapreduce-benchmark', 'main.cpp', '../race.cpp', '../../tests/support/process.cpp',
    link_with: [loops, pipelines_bundles, kmeans_bundles], override_options: lightly_optimised,
    dependencies: [ratios, ecbundle_mapreduce_dep]),
  args: [ecbundle, meson.project_source_root()],
  # By default OpenMP's threads spin for milliseconds, right through the next contender's turn.
  env: {'GOMP_SPINCOUNT': '10000'}, timeout: 900)

everyday = static_library('everyday',
  custom_target(input: 'kernels.hpp', output: 'everyday_bundles.cpp', depfile: 'everyday_bundles.d', command: generate),
  dependencies: ecbundle_mapreduce_dep)
benchmark('everyday',
  executable('everyday-benchmark', 'everyday.cpp', '../race.cpp',
    link_with: [everyday,
      static_library('everyday-plain', 'plain.cpp', include_directories: private_include,
        cpp_args: ['-march=native', '-DNDEBUG'],
        dependencies: dependency('eigen3', required: wanted, disabler: true, include_type: 'system')),
      static_library('everyday-fast-math', 'fast_math.cpp', include_directories: private_include,
        cpp_args: ['-march=native', '-ffast-math', '-fopenmp-simd'] + cpp.get_supported_arguments('-mprefer-vector-width=512'))],
    override_options: lightly_optimised, dependencies: [ratios, ecbundle_mapreduce_dep]),
  timeout: 600)
benchmark('stencils', find_program('env'),
  args: [meson.project_source_root() / 'build-python/bin/python', files('stencils.py'),
    shared_module('stencil-exports', 'exports.cpp', link_with: everyday, include_directories: private_include,
      dependencies: ecbundle_mapreduce_dep)],
  timeout: 300)
