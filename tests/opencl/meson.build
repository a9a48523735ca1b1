opencl_sources = files('bundles.hpp', 'bundles.cpp')
test('opencl',
  executable('opencl-test', 'faults.cpp', 'opencl_test.cpp', opencl_sources,
    custom_target(input: opencl_sources, output: 'opencl_bundles.cpp', depfile: 'opencl_bundles.d',
      command: generate),
    export_dynamic: true, dependencies: [test_support, ecbundle_opencl_dep, dependency('dl')]),
  env: {'NEEDS': 'opencl'}, timeout: 300, suite: 'opencl')
