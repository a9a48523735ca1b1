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
