project('darts', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])
executable('darts', 'main.cpp', dependencies: dependency('ecbundle-work'))
