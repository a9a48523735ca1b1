steered_sources = files('steered.hpp', 'steered.cpp')
test('plans',
  executable('plans-test', 'follow_test.cpp', 'format_test.cpp', steered_sources,
    custom_target(input: steered_sources, output: 'steered_bundles.cpp', depfile: 'steered_bundles.d',
      command: generate),
    dependencies: test_support),
  env: {'HWLOC_SYNTHETIC': 'pu:8', 'PLANS': meson.current_source_dir()}, timeout: 120, suite: 'runtime')

learned_sources = files('learned.hpp', 'learned.cpp')
test('learning',
  executable('learning-test', 'learning_test.cpp', 'contest_test.cpp', learned_sources,
    custom_target(input: learned_sources, output: 'learned_bundles.cpp', depfile: 'learned_bundles.d',
      command: generate),
    dependencies: test_support),
  timeout: 300, suite: 'runtime')

if not ecbundle_planning_dep.found()
  subdir_done()
endif

checked_sources = files('checked.hpp', 'checked.cpp')
checked = shared_library('checked', checked_sources,
  custom_target(input: checked_sources, output: 'checked_bundles.cpp', depfile: 'checked_bundles.d',
    command: generate),
  override_options: 'optimization=0', dependencies: test_headers)
test('verifying-and-fitting',
  executable('planning-test', 'fit_test.cpp', 'store_test.cpp', 'verify_test.cpp',
    link_with: [checked, planning_core], dependencies: [test_support, planning_dependencies]),
  env: {'HWLOC_SYNTHETIC': 'pu:4'}, timeout: 120, suite: 'planning')

if build_tool and host_machine.cpu_family() == 'x86_64'
  # A sanitizer would stop at these bugs before the verifier could name them.
  buggy = {'override_options': ['optimization=0', 'b_sanitize=none'], 'dependencies': test_headers}
  planted_sources = files('planted.hpp', 'planted.cpp')
  planted = shared_library('planted', planted_sources,
    custom_target(input: planted_sources, output: 'planted_bundles.cpp', depfile: 'planted_bundles.d',
      command: generate),
    kwargs: buggy)
  fast_math = shared_library('fast-math', 'fast_math.cpp',
    custom_target(input: 'fast_math.cpp', output: 'fast_bundles.cpp', depfile: 'fast_bundles.d', command: generate),
    cpp_args: '-ffast-math', link_args: '-ffast-math', kwargs: buggy)
  planted_test = executable('planted-test', 'planted_test.cpp', link_args: '-Wl,--no-as-needed',
    dependencies: [test_support, ecbundle_opencl_dep.found() ? ecbundle_opencl_dep : []])
  libraries = {'ECBUNDLE': ecbundle.full_path(), 'PLANTED': planted.full_path(), 'FAST_MATH': fast_math.full_path(),
    'HWLOC_SYNTHETIC': 'pu:2'}
  planted_run = {'depends': [ecbundle, planted, fast_math], 'timeout': 300, 'suite': 'planning'}
  test('planted-bugs', planted_test,
    args: '--test-case-exclude=emulation*,on a device*' + (sanitized ? ',containers*' : ''),
    env: libraries + {'NEEDS': 'avx2'}, kwargs: planted_run)
  if not sanitized
    test('planted-bugs-emulated', planted_test, args: '--test-case=emulation*',
      env: libraries + {'NEEDS': 'avx2 and qemu'}, kwargs: planted_run)
  endif
  if ecbundle_opencl_dep.found() and not sanitized
    on_device = shared_library('on-device', 'on_device.cpp',
      custom_target(input: 'on_device.cpp', output: 'device_bundles.cpp', depfile: 'device_bundles.d', command: generate),
      override_options: 'optimization=0', dependencies: [test_headers, ecbundle_opencl_dep])
    test('planted-bugs-opencl', planted_test, args: '--test-case=on a device*',
      env: libraries + {'NEEDS': 'opencl', 'ON_DEVICE': on_device.full_path()},
      kwargs: planted_run + {'depends': [ecbundle, on_device]})
  endif
endif

# The same program before and after an edit to one variant.
timed = {}
foreach name, growth : {'timed': '1', 'edited': '0.01'}
  timed += {name: executable(name, 'timed.cpp',
    custom_target(input: 'timed.cpp', output: name + '_bundles.cpp', depfile: name + '_bundles.d',
      command: generate),
    cpp_args: '-DGROWTH=' + growth, override_options: 'optimization=0',
    dependencies: [test_headers, ecbundle_planning_dep])}
endforeach
test('planning-commands', executable('commands-test', 'tool_test.cpp', dependencies: test_support),
  # A sanitized library cannot be loaded into a tool that is not.
  args: sanitized and not build_tool ? ['--test-case-exclude=verify loads*'] : [],
  env: {
    'TIMED': timed['timed'].full_path(),
    'EDITED': timed['edited'].full_path(),
    'ECBUNDLE': ecbundle.full_path(),
    'CHECKED': checked.full_path(),
  },
  depends: [timed['timed'], timed['edited'], checked], is_parallel: false, timeout: 300, suite: 'planning')

learner = executable('learner', 'learner.cpp',
  custom_target(input: 'learner.cpp', output: 'learner_bundles.cpp', depfile: 'learner_bundles.d', command: generate),
  override_options: 'optimization=0', dependencies: [test_headers, ecbundle_planning_dep])
test('learning-processes', executable('learner-test', 'learner_test.cpp', dependencies: test_support),
  env: {'LEARNER': learner.full_path()}, depends: learner, timeout: 300, suite: 'planning')

# Only so that it keeps compiling; scripts/fuzz runs it.
static_library('fuzz-reader', 'fuzz_reader.cpp', dependencies: test_headers)
