omp = cpp.find_library('omp', dirs: llvm_root / 'lib', required: false)
if not loops_clang.found() or not loops_plugin.found() or not omp.found()
  subdir_done()
endif

builds = []
foreach table, flags : {'plain': [], 'offloaded': '-fpass-plugin=' + loops_plugin.full_path(), 'openmp': '-fopenmp'}
  builds += custom_target(input: 'patterns.cpp', output: table + '.o', depends: loops_plugin,
    depend_files: 'patterns.hpp',
    command: [loops_clang, '-std=c++20', '-O3', '-fPIC', '-I@SOURCE_ROOT@', '-DTABLE=' + table, flags,
      '-c', '@INPUT@', '-o', '@OUTPUT@'])
endforeach
benchmark('loops', executable('loops-benchmark', 'main.cpp', '../race.cpp', '../../tests/support/process.cpp',
    builds, override_options: lightly_optimised, link_with: ecbundle_loops, dependencies: [ratios, omp]),
  args: [loops_clang.full_path(), loops_plugin, meson.project_source_root()],
  # Or OpenMP's threads would spin for 200 ms of the others' turns.
  env: {'KMP_BLOCKTIME': '200us'}, timeout: 900)

builds = []
foreach table, flags : {'plain': [], 'offloaded': '-fpass-plugin=' + loops_plugin.full_path(), 'polly': ['-mllvm', '-polly']}
  builds += custom_target(input: 'dense.cpp', output: 'dense_' + table + '.o', depends: loops_plugin,
    depend_files: 'dense.hpp',
    command: [loops_clang, '-std=c++20', '-O3', '-fPIC', '-I@SOURCE_ROOT@', '-DTABLE=' + table, flags,
      '-c', '@INPUT@', '-o', '@OUTPUT@'])
endforeach
benchmark('dense-loops', executable('dense-loops-benchmark', 'dense_main.cpp', '../race.cpp', builds,
    override_options: lightly_optimised, link_with: ecbundle_loops, dependencies: ratios),
  timeout: 300)
