test('numbers',
  executable('numbers-test', 'numbers_test.cpp', '../../examples/demo/numbers.cpp', dependencies: test_support),
  suite: 'runtime')

lib_test = executable('lib-test', 'convolve_test.cpp', 'images_test.cpp', 'matrices_test.cpp',
  'ordering_test.cpp', 'searches_test.cpp',
  dependencies: [test_support, ecbundle_lib_dep])
# Five cores, whatever the machine has, so that the threaded variants divide their work unevenly.
test('lib', lib_test, env: {'HWLOC_SYNTHETIC': 'pu:5'}, timeout: 600, suite: 'runtime')
