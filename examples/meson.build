# stats/ and highway/ are projects of their own, to copy from; they are built here as well, so that
# the tests and the linters see them.
stats_sources = files('stats/stats.hpp', 'stats/sum.cpp')
stats_bundles = custom_target(input: stats_sources, output: 'stats_bundles.cpp',
  depfile: 'stats_bundles.d', command: generate)
stats_example = executable('stats-example', 'stats/main.cpp', stats_sources, stats_bundles,
  dependencies: ecbundle_dep)

if highway.found()
  dot_sources = files('highway/dot.hpp', 'highway/dot.cpp')
  dot_bundles = custom_target(input: dot_sources, output: 'dot_bundles.cpp',
    depfile: 'dot_bundles.d', command: generate)
  dot_example = executable('dot-example', 'highway/main.cpp', dot_sources, dot_bundles,
    include_directories: 'highway', dependencies: [ecbundle_dep, highway])
endif

# Likewise devices/. Its CUDA and XRT variants are built by the tests.
scale_sources = files('devices/scale.hpp', 'devices/portable.cpp', 'devices/opencl.cpp')
executable('scale-example', 'devices/main.cpp', scale_sources,
  custom_target(input: scale_sources, output: 'scale_bundles.cpp', depfile: 'scale_bundles.d',
    command: generate),
  dependencies: ecbundle_opencl_dep)

job_sources = files('scheduling/jobs.hpp', 'scheduling/jobs.cpp', 'scheduling/battery.cpp')
scheduling_example = executable('scheduling-example', 'scheduling/main.cpp', job_sources,
  custom_target(input: job_sources, output: 'job_bundles.cpp', depfile: 'job_bundles.d',
    command: generate),
  dependencies: ecbundle_dep)

tile_sources = files('cholesky/tiles.hpp', 'cholesky/host.cpp', 'cholesky/opencl.cpp')
cholesky_example = executable('ec-cholesky', 'cholesky/main.cpp', tile_sources,
  custom_target(input: tile_sources, output: 'tile_bundles.cpp', depfile: 'tile_bundles.d', command: generate),
  override_options: lightly_optimised, dependencies: [ecbundle_scheduling_dep, ecbundle_opencl_dep])

# And mapreduce/. The benchmarks link these variants too.
pipelines_bundles = static_library('pipelines',
  custom_target(input: ['mapreduce/pipelines.hpp', 'mapreduce/descriptions.hpp'],
    output: 'pipelines_bundles.cpp', depfile: 'pipelines_bundles.d', command: generate),
  dependencies: ecbundle_mapreduce_dep)
executable('pipelines-example', 'mapreduce/main.cpp', link_with: pipelines_bundles,
  override_options: lightly_optimised, dependencies: ecbundle_mapreduce_dep)

# And specialize/.
median_sources = files('specialize/median.hpp', 'specialize/network.hpp', 'specialize/median.cpp',
  'specialize/strategy.cpp')
median_bundles = static_library('median', median_sources,
  custom_target(input: median_sources, output: 'median_bundles.cpp', depfile: 'median_bundles.d',
    command: generate),
  override_options: lightly_optimised, dependencies: [ecbundle_specialize_dep, ecbundle_lib_dep])
executable('edges-example', 'specialize/main.cpp', link_with: median_bundles,
  override_options: lightly_optimised, dependencies: [ecbundle_specialize_dep, ecbundle_lib_dep])

# And work/.
executable('darts-example', 'work/main.cpp', override_options: lightly_optimised, dependencies: ecbundle_work_dep)

fmt = dependency('fmt', required: get_option('examples'), disabler: true)
kmeans_bundles = static_library('kmeans',
  custom_target(input: ['kmeans/kmeans.hpp', 'kmeans/description.hpp'], output: 'kmeans_bundles.cpp',
    depfile: 'kmeans_bundles.d', command: generate),
  dependencies: ecbundle_mapreduce_dep)
wide_kmeans_bundles = static_library('wide-kmeans',
  custom_target(input: ['kmeans/wide.hpp', 'kmeans/wide_description.hpp'], output: 'wide_kmeans_bundles.cpp',
    depfile: 'wide_kmeans_bundles.d', command: generate),
  dependencies: ecbundle_mapreduce_dep)
kmeans_example = executable('ec-kmeans', 'kmeans/headings.cpp', 'kmeans/kmeans.cpp', 'kmeans/main.cpp',
  'kmeans/sheet.cpp', 'kmeans/table.cpp', 'kmeans/totals.cpp',
  link_with: [kmeans_bundles, wide_kmeans_bundles], override_options: lightly_optimised,
  dependencies: [ecbundle_dep, fmt, dependency('CLI11', required: get_option('examples'), disabler: true),
    csv_dep])

libpng = dependency('libpng', required: get_option('examples'), disabler: true, include_type: 'system')
png_example = executable('ec-filter', 'png/main.cpp', 'png/picture.cpp',
  include_directories: private_include, dependencies: [ecbundle_lib_dep, libpng])

# With only the part of the library that it needs, which makes its first build minutes shorter.
demo = executable('ec-demo', 'demo/main.cpp',
  link_with: [static_library('demo-reader', 'demo/numbers.cpp', 'demo/word_list.cpp', kwargs: table_reader),
    lib_parts['ordering'], lib_parts['common']],
  dependencies: [ecbundle_specialize_dep, fmt, table_text_dep])
