ecbundle_pricing = disabler()
ecbundle_pricing_dep = disabler()
wanted = get_option('pricing')
pricing_highway = dependency('libhwy', required: wanted)
if not (pricing_highway.found() and cpp.has_header('Random123/philox.h', required: wanted))
  subdir_done()
endif

read = files('../../include/ec/pricing.hpp', 'host.hpp', 'inputs.hpp', 'simd.cpp')
compiled = files('check.cpp', 'leap.cpp', 'scheme.cpp', 'simd.cpp', 'walk.cpp')
pricing_places = []
dependencies = [ecbundle_dep, pricing_highway]
if 'opencl' in get_option('lib_devices') and ecbundle_opencl_dep.found()
  read += files('opencl.hpp')
  dependencies += ecbundle_opencl_dep
  pricing_places += 'opencl'
endif
if 'cuda' in get_option('lib_devices') and ecbundle_cuda_dep.found()
  read += files('cuda.cu')
  # The fast exponential and logarithm are good to 2^-21 on the ranges that paths use.
  compiled += custom_target(input: 'cuda.cu', output: 'cuda.o', depfile: 'cuda.d',
    command: compile_cuda + ['--use_fast_math', '--expt-relaxed-constexpr'])
  dependencies += ecbundle_cuda_dep
  pricing_places += 'cuda'
endif

ecbundle_pricing = build_target('ecbundle-pricing', compiled,
  custom_target(input: read, output: 'pricing_bundles.cpp', depfile: 'pricing_bundles.d', command: generate),
  include_directories: private_include,
  cpp_args: get_variable('lib_flags', []) + ['-ffp-contract=fast', '-fno-math-errno'],
  dependencies: dependencies,
  kwargs: optional_part,
)
ecbundle_pricing_dep = declare_dependency(link_with: ecbundle_pricing, dependencies: ecbundle_dep)
meson.override_dependency('ecbundle-pricing', ecbundle_pricing_dep)
if top_level
  pkgconfig.generate(ecbundle_pricing, description: 'Option pricing bundles', requires: 'ecbundle')
endif
