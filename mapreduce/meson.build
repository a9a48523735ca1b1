ecbundle_mapreduce_dep = disabler()
if get_option('mapreduce').disabled() or not graph_dep.found()
  subdir_done()
endif

sources = files('analysis.cpp', 'buffers.cpp', 'chunks.cpp', 'dealer.cpp', 'errors.cpp', 'everywhere.cpp', 'kernel.cpp',
  'levels.cpp', 'stencil_lines.cpp', 'window.cpp')
mapreduce_sources = sources
mapreduce_levels = []
foreach level, flags : level_flags
  mapreduce_levels += static_library('kernels-' + level, 'level_kernels.cpp', kwargs: for_a_level,
    cpp_args: flags + ('-DEC_LEVEL=' + level))
endforeach
flags = []
devices = []
mapreduce_devices = []
if ecbundle_opencl_dep.found()
  sources += files('opencl.cpp')
  flags += '-DEC_HAS_OPENCL'
  devices += ecbundle_opencl_dep
  mapreduce_devices += 'opencl'
endif
# The runtime has loaded kernels since CUDA 12.8.
if (ecbundle_cuda_dep.found() and cpp.has_header('nvrtc.h', args: cuda_flags) and
    cpp.has_header_symbol('cuda_runtime_api.h', 'cudaLibraryLoadData', args: cuda_flags))
  sources += files('cuda.cpp', 'nvrtc.cpp')
  flags += ['-DEC_HAS_CUDA', '-DEC_CUDA_ROOT="' + cuda_root + '"']
  devices += ecbundle_cuda_dep
  mapreduce_devices += 'cuda'
endif

ecbundle_mapreduce = build_target('ecbundle-mapreduce', sources,
  include_directories: private_include,
  cpp_args: flags,
  link_whole: mapreduce_levels,
  dependencies: [graph_dep, devices],
  # The time goes into the loops, which are compiled with the user's code.
  kwargs: optional_part + {'override_options': moderately_optimised},
)
ecbundle_mapreduce_dep = declare_dependency(link_with: ecbundle_mapreduce, dependencies: graph_dep)
meson.override_dependency('ecbundle-mapreduce', ecbundle_mapreduce_dep)
if top_level
  pkgconfig.generate(ecbundle_mapreduce, description: 'The map-reduce DSL of ecbundle', requires: 'ecbundle',
    libraries: ecbundle_graph)
endif
