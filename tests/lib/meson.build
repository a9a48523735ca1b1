# Five cores, whatever the machine has, so that the threaded variants recurse unevenly.
test('sort', executable('sort-test', 'sort_test.cpp', dependencies: [test_support, ecbundle_lib_dep]),
  env: {'HWLOC_SYNTHETIC': 'pu:5'}, timeout: 300, suite: 'runtime')
test('numbers',
  executable('numbers-test', 'numbers_test.cpp', '../../examples/demo/numbers.cpp', dependencies: test_support),
  suite: 'runtime')
