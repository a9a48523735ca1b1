project('edges', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])
src = files('median.hpp', 'network.hpp', 'median.cpp', 'strategy.cpp')
bundles = custom_target(input: src, output: 'bundles.cpp', depfile: 'bundles.d',
  command: [find_program('ecbundle'), 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
executable('edges', 'main.cpp', src, bundles,
  dependencies: [dependency('ecbundle-specialize'), dependency('ecbundle-lib')])
