lookups = files('lookups.hpp', 'lookups.cpp')
# Debian has a pkg-config file only for the whole of OpenCV.
opencv = declare_dependency(compile_args: '-isystem/usr/include/opencv4', dependencies: [
  cpp.find_library('opencv_core', required: wanted, disabler: true),
  cpp.find_library('opencv_imgproc', required: wanted, disabler: true)])
benchmark('specialize',
  executable('specialize-benchmark', 'main.cpp', '../race.cpp',
    link_with: static_library('specialize-peers', 'generic.cpp', lookups,
      custom_target(input: lookups, output: 'lookup_bundles.cpp', depfile: 'lookup_bundles.d', command: generate),
      include_directories: private_include, dependencies: ecbundle_specialize_dep),
    override_options: lightly_optimised, dependencies: [ratios, ecbundle_lib_dep, ecbundle_specialize_dep, peers, opencv]),
  env: {'EC_PLAN': 'off'}, timeout: 600)
