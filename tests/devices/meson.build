device_sources = files('bundles.hpp', 'bundles.cpp')
test('devices',
  executable('devices-test', 'mock.cpp', 'failure_test.cpp', 'leasing_test.cpp', 'movement_test.cpp',
    device_sources,
    custom_target(input: device_sources, output: 'device_bundles.cpp', depfile: 'device_bundles.d',
      command: generate),
    link_with: holding, dependencies: test_support),
  env: {'HWLOC_XMLFILE': meson.current_source_dir() / 'machine.xml'}, timeout: 300, suite: 'runtime')
