project('scale', 'cpp', default_options: ['cpp_std=c++20'])
ec = dependency('ecbundle')
annotated = files('scale.hpp', 'portable.cpp')
compiled = files('main.cpp', 'portable.cpp')

opencl = dependency('ecbundle-opencl', required: false)
if opencl.found()
  annotated += files('opencl.cpp')
  compiled += files('opencl.cpp')
endif

xrt = dependency('ecbundle-xrt', required: false)
if xrt.found()
  annotated += files('xrt.cpp')
  compiled += files('xrt.cpp')
endif

# Meson's own `cuda` language does not track headers, and links the shared cudart.
cuda = dependency('ecbundle-cuda', required: false)
if cuda.found()
  annotated += files('cuda.cu')
  compiled += custom_target(input: 'cuda.cu', output: 'cuda.o', depfile: 'cuda.d',
    command: [find_program('nvcc', '/usr/local/cuda/bin/nvcc'), '-std=c++20', '-O2', '-Xcompiler=-fPIC',
      '-I', ec.get_variable('includedir'), '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
endif

bundles = custom_target(input: annotated, output: 'bundles.cpp', depfile: 'bundles.d',
  command: [find_program('ecbundle'), 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
executable('scale', compiled, bundles, dependencies: [ec, opencl, xrt, cuda])
