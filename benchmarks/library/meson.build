peers = []
foreach name : ['tbb', 'openblas', 'fmt']
  peers += dependency(name, required: wanted, disabler: true, include_type: 'system')
endforeach
# Debian has a pkg-config file only for the whole of OpenCV.
peers += declare_dependency(compile_args: '-isystem/usr/include/opencv4', dependencies: [
  cpp.find_library('opencv_core', required: wanted, disabler: true),
  cpp.find_library('opencv_imgproc', required: wanted, disabler: true)])

fast_peers = [
  static_library('eigen-peer', 'eigen.cpp', include_directories: private_include,
    # g++ 12 warns of its own AVX-512 headers.
    cpp_args: ['-march=native', '-DNDEBUG', '-w'],
    dependencies: dependency('eigen3', required: wanted, disabler: true, include_type: 'system')),
  static_library('textbook-peer', 'textbook.cpp', 'libraries.cpp', include_directories: private_include,
    dependencies: [peers, highway, highway_contrib]),
]
benchmark('library',
  executable('library-benchmark', 'chart.cpp', 'main.cpp', 'opencv.cpp', '../race.cpp', 'sweep.cpp',
    'targets.cpp', '../../tests/support/process.cpp',
    link_with: fast_peers, override_options: lightly_optimised,
    dependencies: [ratios, ecbundle_lib_dep, peers]),
  args: [ecbundle, ecbundle_lib],
  # By default OpenBLAS's threads spin for a tenth of a second, far into the next contender's turn.
  env: {'EC_LEARN': 'off', 'EC_PLAN': meson.current_build_dir() / 'plan.json', 'OPENBLAS_THREAD_TIMEOUT': '20'},
  timeout: 3600)
