project('pipelines', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])
src = files('pipelines.hpp', 'descriptions.hpp')
bundles = custom_target(input: src, output: 'bundles.cpp', depfile: 'bundles.d',
  command: [find_program('ecbundle'), 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@'])
executable('pipelines', 'main.cpp', bundles, dependencies: dependency('ecbundle-mapreduce'))
