graph_dep = disabler()
ecbundle_graph = disabler()
sleef = dependency('sleef', version: '>=3.5',
  required: get_option('mapreduce').enabled() or get_option('specialize').enabled() or get_option('lib').enabled())
if not sleef.found()
  subdir_done()
endif

# For sources that are compiled once for each level: see maths/vectors.hpp.
level_flags = {'plain': ['-DEC_BYTES=16'], 'neon': ['-DEC_BYTES=16']}
if host_machine.cpu_family() == 'x86_64'
  level_flags = {'plain': ['-DEC_BYTES=16'], 'sse4': ['-DEC_BYTES=16', '-msse4.2'], 'avx2': ['-DEC_BYTES=32', '-mavx2'],
    'avx512': ['-DEC_BYTES=64', '-mavx512bw', '-mavx512dq', '-mavx512vl'] + cpp.get_supported_arguments('-mfma')}
endif
for_a_level = {'include_directories': private_include, 'gnu_symbol_visibility': 'hidden', 'build_by_default': false,
  'override_options': 'unity=off'}
maths_levels = []
foreach level, flags : level_flags
  maths_levels += static_library('maths-' + level, 'maths/kernels.cpp', kwargs: for_a_level,
    cpp_args: flags + ['-DEC_LEVEL=' + level, '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math', '-fno-plt', '-Wno-ignored-qualifiers'],
    dependencies: sleef.partial_dependency(compile_args: true))
endforeach

# The expression graph, which the map-reduce DSL and generators both record, and their maths.
ecbundle_graph = build_target('ecbundle-graph', 'constants.cpp', 'fold.cpp', 'graph.cpp', 'print.cpp', 'maths/tables.cpp',
  include_directories: private_include,
  link_whole: maths_levels,
  dependencies: [ecbundle_dep, sleef],
  # The time goes into the compiler that gets the graph.
  kwargs: optional_part + {'override_options': moderately_optimised},
)
graph_dep = declare_dependency(link_with: ecbundle_graph, dependencies: ecbundle_dep)
