# CXX=clang++-19 meson setup build
project('blur', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])
executable('blur', 'blur.cpp', dependencies: dependency('ecbundle-loops'))
