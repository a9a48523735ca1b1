behaviour_sources = files('behaviour.hpp', 'behaviour.cpp')
# Static, so that the linker would drop any variant to which nothing refers. It has holes on purpose.
behaviour = static_library('behaviour', behaviour_sources,
  custom_target(input: behaviour_sources, output: 'behaviour_bundles.cpp',
    depfile: 'behaviour_bundles.d', command: generate_with_warnings),
  dependencies: test_headers)

signature_sources = files('signatures.hpp', 'signatures.cpp')
signatures = shared_library('signatures', signature_sources,
  custom_target(input: signature_sources, output: 'signature_bundles.cpp',
    depfile: 'signature_bundles.d', command: generate),
  cpp_args: '-DFROM_THE_BUILD=42', dependencies: test_headers)

plugin = shared_module('plugin', 'plugin.cpp',
  custom_target(input: 'plugin.cpp', output: 'plugin_bundles.cpp', depfile: 'plugin_bundles.d',
    command: generate),
  gnu_symbol_visibility: 'hidden', dependencies: test_headers)

caller = executable('caller', 'caller.cpp', link_with: behaviour, dependencies: test_headers)

test('dispatch',
  executable('dispatch-test', 'behaviour_test.cpp', 'loading_test.cpp', 'signatures_test.cpp',
    link_with: [behaviour, signatures], dependencies: [test_support, dependency('dl')]),
  env: {'PLUGIN': plugin.full_path()}, depends: plugin, suite: 'runtime')

# These count threads and allocations, and a sanitizer has its own.
if not sanitized
  test('environment', executable('environment-test', 'environment_test.cpp', dependencies: test_support),
    env: {'CALLER': caller.full_path()}, depends: caller, suite: 'runtime')
  test('allocation',
    executable('allocation-test', 'allocation_test.cpp', link_with: [behaviour, forms], dependencies: test_support),
    env: five_cores, suite: 'runtime')
endif
