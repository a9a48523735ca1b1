if not cpp.has_header('doctest/doctest.h', required: get_option('tests'))
  subdir_done()
endif

# No test may follow the plans of whoever runs it. The slow ones are for scripts/test-all.
add_test_setup('isolated', is_default: top_level, exclude_suites: 'slow',
  env: {'XDG_CACHE_HOME': meson.current_build_dir() / 'cache'})

test_headers = declare_dependency(include_directories: private_include, dependencies: ecbundle_dep)
test_support = declare_dependency(
  link_with: static_library('test-support', 'support/main.cpp', 'support/process.cpp',
    dependencies: test_headers, override_options: 'optimization=0'),
  # Optimising assertions would take most of the build's time.
  compile_args: ['-O0', '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS'],
  dependencies: test_headers,
)

# Five, whatever the machine has, so that threaded variants divide their work unevenly.
five_cores = {'HWLOC_SYNTHETIC': 'pu:5'}
no_devices = {'OCL_ICD_VENDORS': '/dev/null', 'CUDA_VISIBLE_DEVICES': '-1'}
# For the tests that compile. This clang is the one that can load the loop plugin.
compilers = {'GCC': cpp.get_id() == 'gcc' ? cpp.cmd_array()[-1] : 'g++', 'CLANG': llvm_root / 'bin/clang++'}

subdir('base')
subdir('forms')
subdir('dispatch')
subdir('resources')
subdir('devices')
subdir('opencl')
subdir('cuda')
subdir('xrt')
if not sanitized
  subdir('property')
endif
subdir('lib')
subdir('mapreduce')
subdir('specialize')
subdir('planning')
subdir('scheduling')
subdir('guest')
subdir('work')
subdir('pricing')
if build_tool
  subdir('bundler')
  subdir('loops')
endif
if build_tool and not sanitized
  subdir('projects')
endif
