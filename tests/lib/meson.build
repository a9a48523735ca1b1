test('numbers',
  executable('numbers-test', 'numbers_test.cpp', '../../examples/demo/numbers.cpp',
    '../../examples/demo/word_list.cpp', dependencies: [test_support, table_text_dep]),
  suite: 'tables')

test('lib-hls',
  executable('lib-hls-test', 'hls_test.cpp', '../../variants/convolve/hls_kernel.cpp',
    '../../variants/sort/hls_kernel.cpp', cpp_args: '-Wno-unknown-pragmas', dependencies: test_support),
  suite: 'xrt')

if not ecbundle_lib_dep.found()
  subdir_done()
endif

lib_test = executable('lib-test', 'accuracy_test.cpp', 'convolve_test.cpp', 'images_test.cpp', 'matrices_test.cpp',
  'ordering_test.cpp', 'scaling_test.cpp', 'searches_test.cpp',
  cpp_args: '-DSEED=@0@'.format(get_option('test_seed')),
  dependencies: [test_support, ecbundle_lib_dep, dependency('dl')])
test('lib', lib_test, env: five_cores + no_devices + (has_jit ? {'EC_SPECIALIZE': 'blocking'} : {}),
  timeout: 900, priority: 1, suite: 'lib')
foreach kind : ['opencl', 'cuda']
  if kind in lib_places
    test('lib-' + kind, lib_test, env: five_cores + {'NEEDS': kind}, timeout: 600, suite: ['lib', kind])
  endif
endforeach

# Where Debian keeps it.
with_openmp = '/usr/lib' / host_machine.cpu_family() + '-linux-gnu/openblas-openmp'
if fs.is_dir(with_openmp) and not sanitized
  test('lib-openblas-openmp',
    executable('openblas-test', 'openblas_test.cpp', dependencies: [test_support, ecbundle_lib_dep, dependency('dl')]),
    env: no_devices + {'LD_PRELOAD': with_openmp / 'libopenblas.so.0', 'OMP_NUM_THREADS': '2'}, suite: 'lib')
endif

if 'xrt' in lib_places
  test('lib-xrt',
    executable('lib-xrt-test', 'xrt_test.cpp', '../xrt/xclbin_writer.cpp',
      dependencies: [test_support, ecbundle_lib_dep, ecbundle_xrt_dep]),
    env: {'NOOP_DRIVER': noop_driver, 'EC_PREFER': 'sort_xrt,sort_halves,convolve_xrt'},
    suite: ['lib', 'xrt'])
endif

if build_tool and not sanitized
  # With no limit it takes minutes. The tests above reach the variants that need larger inputs.
  test('lib-verify', ecbundle, args: ['verify', ecbundle_lib, '--max-metric', '40'], timeout: 300, suite: 'lib')
endif

if not get_option('examples').disabled()
  test('demo', executable('demo-test', 'demo_test.cpp', dependencies: test_support),
    env: {'DEMO': meson.project_build_root() / 'examples/ec-demo'}, depends: demo, suite: 'lib')
  test('png-example',
    executable('png-test', 'png_test.cpp', '../../examples/png/picture.cpp',
      dependencies: [test_support, libpng]),
    env: {'FILTER': meson.project_build_root() / 'examples/ec-filter'}, depends: png_example, suite: 'lib')
endif
