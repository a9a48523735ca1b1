device_sources = files('bundles.hpp', 'bundles.cpp')
on_mock = static_library('on-mock', 'mock.cpp', device_sources,
  custom_target(input: device_sources, output: 'device_bundles.cpp', depfile: 'device_bundles.d',
    command: generate),
  link_with: holding, dependencies: test_support)
mock_machine = {'HWLOC_XMLFILE': meson.current_source_dir() / 'machine.xml'}
test('devices',
  executable('devices-test', 'failure_test.cpp', 'leasing_test.cpp', 'movement_test.cpp',
    link_whole: on_mock, dependencies: test_support),
  env: mock_machine, timeout: 300, suite: 'runtime')
test('residence',
  executable('residence-test', 'residence_test.cpp', link_whole: on_mock,
    dependencies: [test_support, ecbundle_scheduling_dep]),
  env: mock_machine, timeout: 300, suite: 'runtime')
