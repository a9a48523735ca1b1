if not ecbundle_cuda_dep.found()
  subdir_done()
endif

# The back end's own sources, on the mock in place of cudart.
cuda_shared = static_library('cuda-shared', 'device_test.cpp', 'host.cpp',
  cpp_args: cuda_flags, dependencies: test_support)
test('cuda-mock',
  executable('cuda-mock-test', 'mock_kernels.cpp', 'mock_runtime.cpp', 'mock_test.cpp', cuda_sources,
    custom_target(input: ['bundles.hpp', 'host.cpp', 'mock_kernels.cpp'], output: 'mock_bundles.cpp',
      depfile: 'mock_bundles.d', command: generate),
    cpp_args: cuda_flags, link_whole: cuda_shared, dependencies: test_support),
  suite: 'cuda')

cuda_test = executable('cuda-test', 'absent_test.cpp',
  custom_target(input: 'kernels.cu', output: 'kernels.o', depfile: 'kernels.d', command: compile_cuda),
  custom_target(input: ['bundles.hpp', 'host.cpp', 'kernels.cu'], output: 'cuda_bundles.cpp',
    depfile: 'cuda_bundles.d', command: generate),
  link_whole: cuda_shared, dependencies: [test_support, ecbundle_cuda_dep])
test('cuda-absent', cuda_test, args: '--source-file=*absent_test.cpp',
  env: {'CUDA_VISIBLE_DEVICES': '-1'}, suite: 'cuda')
test('cuda-gpu', cuda_test, args: '--source-file=*device_test.cpp', env: {'NEEDS': 'cuda'},
  timeout: 300, suite: 'cuda')
