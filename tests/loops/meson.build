if not loops_clang.found() or not loops_plugin.found()
  subdir_done()
endif

loops_test = executable('loops-test', 'arithmetic_test.cpp', 'bundles_test.cpp', 'footprint_test.cpp',
  'kinds_test.cpp', 'program_test.cpp', 'random_nests.cpp', 'random_test.cpp', 'report_test.cpp', 'toolchain.cpp', 'wakeup_test.cpp',
  '../../loops/footprint.cpp',
  cpp_args: '-DSEED=@0@'.format(get_option('test_seed')),
  dependencies: [test_support, dependency('dl')])
tools = five_cores + {'CLANG': loops_clang.full_path(), 'PLUGIN': loops_plugin.full_path(),
  'RUNTIME': ecbundle_loops.full_path(), 'ECBUNDLE': ecbundle.full_path(),
  # The pass leaves alone the loops that UBSan has instrumented.
  'SANITIZER': get_option('b_sanitize').split(',')[0]}
common = {'depends': [loops_plugin, ecbundle_loops], 'timeout': 600, 'suite': 'loops'}
test('loops', loops_test, args: '--test-suite-exclude=device', env: tools + no_devices, kwargs: common)
if ecbundle_opencl_dep.found()
  test('loops-opencl', loops_test, args: '--test-suite=device', env: tools + {'NEEDS': 'opencl'}, kwargs: common)
endif
