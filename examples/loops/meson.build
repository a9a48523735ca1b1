# CXX=clang++-19 meson setup build
project('blur', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=release'])
executable('blur', 'blur.cpp', dependencies: dependency('ecbundle-loops'),
  # Optional: also use threads on a CPU without AVX2.
  cpp_args: ['-mllvm', '-ec-loops-targets=plain,avx2'])
