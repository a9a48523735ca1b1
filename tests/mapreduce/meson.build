if not ecbundle_mapreduce_dep.found()
  subdir_done()
endif

# Optimised, unlike the tests themselves, since only then do packs get their target's instructions.
described = static_library('described',
  custom_target(input: ['bundles.hpp', 'descriptions.hpp'], output: 'described_bundles.cpp',
    depfile: 'described_bundles.d', command: generate),
  custom_target(input: 'sums.hpp', output: 'sums_bundles.cpp', depfile: 'sums_bundles.d', command: generate),
  custom_target(input: 'stages.hpp', output: 'stages_bundles.cpp', depfile: 'stages_bundles.d', command: generate),
  override_options: lightly_optimised, dependencies: [test_headers, ecbundle_mapreduce_dep])
seeded = {'cpp_args': '-DSEED=@0@'.format(get_option('test_seed')),
  'dependencies': [test_support, ecbundle_mapreduce_dep, dependency('dl')]}
sources = ['dealer_test.cpp', 'graph_test.cpp', 'language_test.cpp', 'maths_test.cpp', 'property_test.cpp',
  'stages_test.cpp', 'sums_test.cpp']
environment = five_cores
programs = []
if not get_option('examples').disabled() and kmeans_example.found()
  sources += 'kmeans_test.cpp'
  programs += kmeans_example
  environment += {'KMEANS': kmeans_example.full_path()}
endif

mapreduce_test = executable('mapreduce-test', sources, link_with: described, kwargs: seeded)
test('mapreduce', mapreduce_test, env: environment + no_devices, depends: programs, timeout: 600,
  suite: 'mapreduce')
foreach kind : mapreduce_devices
  # PoCL's compiler leaks, and the order of a kernel's lines depends on what compiled its description.
  test('mapreduce-' + kind, mapreduce_test, depends: programs,
    env: environment + {'NEEDS': kind, 'LSAN_OPTIONS': 'detect_leaks=0'}, timeout: 600, suite: ['mapreduce', kind])
endforeach

if 'opencl' in mapreduce_devices and not sanitized
  test('mapreduce-inexact-device',
    executable('inexact-test', 'inexact_test.cpp',
      custom_target(input: 'inexact.hpp', output: 'inexact_bundles.cpp', depfile: 'inexact_bundles.d',
        command: generate),
      export_dynamic: true, dependencies: [seeded['dependencies'], ecbundle_opencl_dep]),
    env: {'NEEDS': 'opencl'}, timeout: 120, suite: ['mapreduce', 'opencl'])
endif

if 'cuda' in mapreduce_devices and not sanitized
  nvrtc_test = executable('nvrtc-test', 'nvrtc_test.cpp', kwargs: seeded)
  test('mapreduce-nvrtc', nvrtc_test, timeout: 300, suite: ['mapreduce', 'cuda'])
  # As where the toolkit is not among the system's libraries.
  test('mapreduce-nvrtc-by-path', find_program('/lib64/ld-linux-x86-64.so.2', required: false, disabler: true),
    args: ['--inhibit-cache', nvrtc_test], env: {'LD_LIBRARY_PATH': ''}, timeout: 300, suite: ['mapreduce', 'cuda'])
endif
