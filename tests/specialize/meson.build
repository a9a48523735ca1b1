generated = static_library('generated', 'generators.cpp',
  custom_target(input: ['bundles.hpp', 'generators.hpp', 'generators.cpp'], output: 'generated_bundles.cpp',
    depfile: 'generated_bundles.d', command: generate_with_warnings),  # `alone` has a hole.
  override_options: 'optimization=0', dependencies: [test_headers, ecbundle_specialize_dep])

# The same objects, with the library as a build without LLVM has it.
test('specialize-without-llvm',
  executable('no-llvm-test', 'absent_test.cpp', '../../specialize/no_llvm.cpp',
    objects: ecbundle_specialize.extract_objects(specialize_sources), link_with: generated,
    dependencies: [test_support, graph_dep]),
  suite: 'specialize')

if not has_jit
  subdir_done()
endif

generator_plugin = shared_module('generator-plugin',
  custom_target(input: 'plugin.hpp', output: 'plugin_bundles.cpp', depfile: 'plugin_bundles.d',
    command: generate),
  gnu_symbol_visibility: 'hidden', override_options: 'optimization=0',
  cpp_args: cpp.get_supported_arguments('-fno-gnu-unique'),
  link_with: [ecbundle_specialize, ecbundle_graph], dependencies: test_headers)
lifecycle = executable('lifecycle', 'lifecycle.cpp', link_with: generated, override_options: 'optimization=0',
  cpp_args: ecbundle_planning_dep.found() ? '-DHAS_TOOL' : [],
  dependencies: [test_headers, ecbundle_specialize_dep, dependency('dl')] +
    (ecbundle_planning_dep.found() ? [ecbundle_planning_dep] : []))
specialize_test = executable('specialize-test', 'cache_test.cpp', 'language_test.cpp', 'process_test.cpp',
  'property_test.cpp', link_with: generated, cpp_args: ['-DSEED=@0@'.format(get_option('test_seed'))] +
    (ecbundle_planning_dep.found() ? ['-DHAS_TOOL'] : []),
  dependencies: [test_support, ecbundle_specialize_dep])
test('specialize', specialize_test, timeout: 300, suite: 'specialize', depends: [lifecycle, generator_plugin],
  env: five_cores + {'LIFECYCLE': lifecycle.full_path(), 'PLUGIN': generator_plugin.full_path()})

if host_machine.cpu_family() == 'x86_64' and not sanitized
  only_code = '--source-file=*language_test.cpp,*property_test.cpp'
  foreach hidden : ['avx512f', 'sse3']
    test('specialize-without-' + hidden, specialize_test, args: only_code,
      env: five_cores + {'EC_DISABLE': 'cpu.' + hidden}, timeout: 300, suite: 'specialize')
  endforeach
  # There an instruction that the CPU lacks is fatal.
  qemu = find_program('qemu-x86_64', required: false, disabler: true)
  test('specialize-on-nehalem', qemu, args: ['-cpu', 'Nehalem', specialize_test, '--test-case=a filter*'],
    timeout: 300, suite: 'specialize')
endif
