project('app', 'cpp', default_options: ['cpp_std=c++20'])
ec = dependency('ecbundle')
src = files('stats.hpp', 'sum.cpp')
bundles = custom_target(input: src, output: 'bundles.cpp', depfile: 'bundles.d',
  command: [find_program('ecbundle'), 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
executable('app', 'main.cpp', src, bundles, dependencies: ec)
