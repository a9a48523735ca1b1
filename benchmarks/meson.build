wanted = get_option('benchmarks')
google_benchmark = dependency('benchmark', required: wanted, disabler: true)
ratios = declare_dependency(
  link_with: static_library('ratios', 'ratios.cpp', include_directories: private_include,
    dependencies: google_benchmark),
  include_directories: private_include,
  dependencies: [ecbundle_dep, google_benchmark],
)

if host_machine.cpu_family() == 'x86_64'
  call_sources = files('call/callees.hpp', 'call/callees.cpp')
  benchmark('call', executable('call-benchmark', 'call/main.cpp', 'call/highway.cpp', call_sources,
      'call/alone.cpp', custom_target(input: ['call/alone.hpp', 'call/alone.cpp'], output: 'alone_bundles.cpp',
        depfile: 'alone_bundles.d', command: generate + ['--standalone']),
      custom_target(input: call_sources, output: ['call_bundles.cpp', 'call_bundles.hpp'], depfile: 'call_bundles.d',
        command: generate_with_header),
      # At two nanoseconds, where the linker happens to put a function would otherwise decide.
      cpp_args: ['-falign-functions=64', '-falign-loops=64'],
      dependencies: [ratios, dependency('libhwy', required: wanted, disabler: true),
        dependency('volk', required: wanted, disabler: true)]),
    timeout: 300)

  benchmark('shipping', executable('shipping-benchmark', 'shipping.cpp', '../tests/support/process.cpp',
      dependencies: [ratios, dependency('fmt', required: wanted, disabler: true)]),
    args: [ecbundle, meson.project_source_root(), runtime.full_path()], timeout: 300)
endif

benchmark('generate',
  executable('generate-benchmark', 'generate.cpp', '../tests/support/process.cpp', dependencies: ratios),
  args: [ecbundle, meson.project_source_root()], timeout: 600)

planned_sources = files('planning/kernels.hpp', 'planning/kernels.cpp')
benchmark('planning', executable('planning-benchmark', 'planning/main.cpp', planned_sources,
    '../planning/sandbox/crowding.cpp', '../tests/support/process.cpp',
    custom_target(input: planned_sources, output: 'planned_bundles.cpp', depfile: 'planned_bundles.d',
      command: generate),
    dependencies: [ratios, ecbundle_planning_dep]),
  args: [ecbundle, ecbundle_lib], timeout: 600)

learning_sources = files('learning/work.hpp', 'learning/work.cpp')
benchmark('learning', executable('learning-benchmark', 'learning/main.cpp', 'learning/runs.cpp', learning_sources,
    '../tests/support/process.cpp',
    custom_target(input: learning_sources, output: 'learning_bundles.cpp', depfile: 'learning_bundles.d',
      command: generate),
    cpp_args: ['-falign-functions=64', '-falign-loops=64'],
    dependencies: [ratios, ecbundle_planning_dep, dependency('fmt', required: wanted, disabler: true)]),
  timeout: 600)

loop_sources = files('parallel/loops.hpp', 'parallel/loops.cpp')
benchmark('parallel', executable('parallel-benchmark', 'parallel/main.cpp', loop_sources,
    custom_target(input: loop_sources, output: 'loop_bundles.cpp', depfile: 'loop_bundles.d',
      command: generate),
    dependencies: [ratios, dependency('tbb', required: wanted, disabler: true)]),
  timeout: 300)

work_sources = files('scheduling/work.hpp', 'scheduling/work.cpp')
benchmark('scheduling', executable('scheduling-benchmark', 'scheduling/main.cpp', 'scheduling/makespan.cpp',
    'scheduling/ours.cpp', 'scheduling/overlap.cpp', 'scheduling/starpu.cpp', work_sources,
    custom_target(input: work_sources, output: 'work_bundles.cpp', depfile: 'work_bundles.d',
      command: generate_with_warnings),
    link_with: [
      static_library('openmp-tasks', 'scheduling/openmp.cpp', include_directories: private_include,
        dependencies: dependency('openmp', required: wanted, disabler: true)),
      static_library('tile-kernels', 'scheduling/kernels.cpp', include_directories: private_include,
        cpp_args: ['-march=native', '-DNDEBUG'], override_options: 'warning_level=0',
        dependencies: dependency('eigen3', required: wanted, disabler: true, include_type: 'system'))],
    dependencies: [ratios, ecbundle_scheduling_dep,
      dependency('starpu-1.4', 'starpu-1.3', required: wanted, disabler: true, include_type: 'system')]),
  timeout: 600)

# The device benchmarks have no host variants, which leaves holes.
kernel_sources = files('opencl/kernels.hpp', 'opencl/kernels.cpp')
benchmark('opencl', executable('opencl-benchmark', 'opencl/main.cpp', kernel_sources,
    custom_target(input: kernel_sources, output: 'opencl_bundles.cpp', depfile: 'opencl_bundles.d',
      command: generate_with_warnings),
    dependencies: [ratios, ecbundle_opencl_dep]),
  timeout: 300)

if ecbundle_cuda_dep.found()
  benchmark('cuda', executable('cuda-benchmark', 'cuda/main.cpp',
      custom_target(input: 'cuda/kernels.cu', output: 'kernels.o', depfile: 'kernels.d',
        command: compile_cuda),
      custom_target(input: ['cuda/kernels.hpp', 'cuda/kernels.cu'], output: 'cuda_bundles.cpp',
        depfile: 'cuda_bundles.d', command: generate_with_warnings),
      dependencies: [ratios, ecbundle_cuda_dep]),
    timeout: 300)
endif

benchmark('partition', executable('partition-benchmark', 'partition/main.cpp',
    include_directories: private_include, override_options: lightly_optimised,
    dependencies: [ecbundle_work_dep, dependency('fmt', required: wanted, disabler: true)]),
  timeout: 600)

benchmark('pricing', executable('pricing-benchmark', 'pricing.cpp', 'race.cpp',
    dependencies: [ratios, ecbundle_pricing_dep, ecbundle_work_dep,
      dependency('fmt', required: wanted, disabler: true)]),
  timeout: 600)

benchmark('workloads', executable('workloads-benchmark', 'workloads.cpp', '../tests/support/process.cpp',
    dependencies: [ratios, ecbundle_work_dep, dependency('fmt', required: wanted, disabler: true)]),
  args: ec_price.full_path(), depends: ec_price, timeout: 600)

subdir('library')
subdir('specialize')
subdir('loops')
if not get_option('examples').disabled()
  subdir('mapreduce')
endif
