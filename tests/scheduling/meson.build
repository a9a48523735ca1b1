call_sources = files('calls.hpp', 'calls.cpp')
calls = shared_library('calls', call_sources,
  custom_target(input: call_sources, output: 'call_bundles.cpp', depfile: 'call_bundles.d',
    command: generate_with_warnings),
  override_options: 'optimization=0', dependencies: test_headers)

# CLASHING is LINKED again, as a plugin.
extensions = {}
foreach name, flags : {'LINKED': ['-DLINKED'], 'CLASHING': ['-DLINKED'], 'PLUGIN': ['-DPLUGIN'],
    'OUTDATED': ['-DSIZE_TYPE=short'], 'REORDERED': ['-DREORDERED', '-DFIELDS=height,width']}
  stem = name.to_lower()
  extensions += {name: build_target(stem + '-extension', 'extension.cpp',
    custom_target(input: 'extension.cpp', output: stem + '_extension.cpp', depfile: stem + '_extension.d',
      command: generate + ['--extend']),
    target_type: name == 'LINKED' ? 'static_library' : 'shared_module',
    cpp_args: flags, gnu_symbol_visibility: 'hidden', override_options: 'optimization=0',
    dependencies: test_headers)}
endforeach
future_extension = shared_module('future-extension', 'future_extension.cpp', dependencies: test_headers)

flow_sources = files('flows.hpp', 'flows.cpp')
test('dataflow',
  executable('dataflow-test', 'control_test.cpp', 'dataflow_test.cpp', 'footprint_test.cpp', flow_sources,
    custom_target(input: flow_sources, output: 'flow_bundles.cpp', depfile: 'flow_bundles.d',
      command: generate_with_warnings),
    link_with: calls, dependencies: [test_support, ecbundle_scheduling_dep]),
  env: {'HWLOC_SYNTHETIC': 'pu:4'} + (sanitized ? {'SANITIZED': '1'} : {}), timeout: 120, suite: 'runtime')

test('scheduling',
  executable('scheduling-test', 'bound_test.cpp', 'scheduler_test.cpp', 'steering_test.cpp',
    link_with: calls, link_whole: extensions['LINKED'], dependencies: [test_support, ecbundle_scheduling_dep]),
  # A sanitized library cannot be loaded into a tool that is not.
  args: sanitized and not build_tool ? ['--test-case-exclude=a plugin*'] : [],
  env: {
    'HWLOC_SYNTHETIC': 'pu:4',
    'ECBUNDLE': ecbundle.full_path(),
    'CALLS': calls.full_path(),
    'FUTURE': future_extension.full_path(),
    'CLASHING': extensions['CLASHING'].full_path(),
    'PLUGIN': extensions['PLUGIN'].full_path(),
    'OUTDATED': extensions['OUTDATED'].full_path(),
    'REORDERED': extensions['REORDERED'].full_path(),
  },
  depends: [future_extension, extensions['CLASHING'], extensions['PLUGIN'], extensions['OUTDATED'],
    extensions['REORDERED']],
  timeout: 120, suite: 'runtime')
