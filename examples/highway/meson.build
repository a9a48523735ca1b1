project('dot', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])
src = files('dot.hpp', 'dot.cpp')
bundles = custom_target(input: src, output: 'bundles.cpp', depfile: 'bundles.d',
  command: [find_program('ecbundle'), 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
executable('dot', 'main.cpp', src, bundles, dependencies: [dependency('ecbundle'), dependency('libhwy')])
