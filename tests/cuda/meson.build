if not ecbundle_cuda_dep.found()
  subdir_done()
endif

# The back end's own sources, on the mock in place of cudart.
cuda_shared = static_library('cuda-shared', 'device_test.cpp', 'host.cpp',
  cpp_args: cuda_flags, dependencies: test_support)
other_library = shared_library('other-cudart', 'other_library.cpp', cpp_args: cuda_flags,
  gnu_symbol_visibility: 'hidden', override_options: ['optimization=0', 'b_lundef=false'], dependencies: test_headers)
mock_cudart = static_library('mock-cudart', 'mock_runtime.cpp', cuda_sources, cpp_args: cuda_flags,
  override_options: 'optimization=0', dependencies: test_headers)
mock_nvml = shared_library('nvidia-ml', 'mock_nvml.cpp', soversion: '1')
mock_test = executable('cuda-mock-test', 'mock_kernels.cpp', 'mock_test.cpp',
  custom_target(input: ['bundles.hpp', 'host.cpp', 'mock_kernels.cpp'], output: 'mock_bundles.cpp',
    depfile: 'mock_bundles.d', command: generate),
  cpp_args: cuda_flags, link_whole: [cuda_shared, mock_cudart], link_with: other_library, export_dynamic: true,
  dependencies: test_support)
test('cuda-mock', mock_test, args: '--test-case-exclude=contexts:*,nvml:*', suite: 'cuda')
test('cuda-mock-contexts', mock_test, args: '--test-case=contexts:*', suite: 'cuda')
test('cuda-mock-nvml', mock_test, args: '--test-case=nvml:*', depends: mock_nvml,
  env: {'LD_LIBRARY_PATH': meson.current_build_dir()}, suite: 'cuda')

if ecbundle_mapreduce_dep.found() and 'cuda' in mapreduce_devices
  test('cuda-mock-mapreduce',
    executable('cuda-described-test', 'described_test.cpp', 'mock_compiler.cpp',
      '../../mapreduce/cuda.cpp', mapreduce_sources,
      custom_target(input: 'described.hpp', output: 'described_bundles.cpp', depfile: 'described_bundles.d',
        command: generate),
      cpp_args: cuda_flags + '-DEC_HAS_CUDA', link_whole: [mock_cudart, mapreduce_levels], dependencies: [test_support, graph_dep]),
    env: compilers, timeout: 120, suite: ['cuda', 'mapreduce'])
endif

cuda_test = executable('cuda-test', 'absent_test.cpp',
  custom_target(input: 'kernels.cu', output: 'kernels.o', depfile: 'kernels.d', command: compile_cuda),
  custom_target(input: ['bundles.hpp', 'host.cpp', 'kernels.cu'], output: 'cuda_bundles.cpp',
    depfile: 'cuda_bundles.d', command: generate),
  link_whole: cuda_shared, dependencies: [test_support, ecbundle_cuda_dep])
test('cuda-absent', cuda_test, args: '--source-file=*absent_test.cpp',
  env: {'CUDA_VISIBLE_DEVICES': '-1'}, suite: 'cuda')
test('cuda-gpu', cuda_test, args: '--source-file=*device_test.cpp', env: {'NEEDS': 'cuda'},
  timeout: 300, suite: 'cuda')
