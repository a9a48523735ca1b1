loops_plugin = disabler()
loops_clang = find_program(llvm_root / 'bin/clang', required: false)
wanted = get_option('loops').disable_auto_if(meson.is_cross_build())
llvm_flags = ['-isystem' + llvm_root / 'include']
if wanted.disabled() or not cpp.has_header('llvm/Config/llvm-config.h', args: llvm_flags, required: wanted)
  subdir_done()
endif

sources = files('footprint.cpp', 'runtime/calls.cpp', 'runtime/counts.cpp', 'runtime/independence.cpp', 'runtime/lanes.cpp', 'runtime/nest.cpp',
  'runtime/threads.cpp', 'runtime/thresholds.cpp')
has_device = ecbundle_opencl_dep.found()
ecbundle_loops = build_target('ecbundle-loops', sources, has_device ? 'runtime/opencl.cpp' : [],
  include_directories: private_include,
  cpp_args: has_device ? '-DEC_HAS_OPENCL' : [],
  dependencies: has_device ? ecbundle_opencl_dep : ecbundle_dep,
  link_args: '-Wl,-z,nodelete',
  kwargs: optional_part + {'override_options': moderately_optimised},
)

loops_plugin = shared_module('loops',
  'footprint.cpp',
  'pass/accesses.cpp',
  'pass/carried.cpp',
  'pass/clones.cpp',
  'pass/counters.cpp',
  'pass/effects.cpp',
  'pass/forms.cpp',
  'pass/kernel.cpp',
  'pass/lane_choice.cpp',
  'pass/lanes.cpp',
  'pass/names.cpp',
  'pass/nest.cpp',
  'pass/offload.cpp',
  'pass/outline.cpp',
  'pass/plugin.cpp',
  'pass/precheck.cpp',
  'pass/reductions.cpp',
  'pass/report.cpp',
  'pass/sites.cpp',
  'pass/slack.cpp',
  'pass/source_loops.cpp',
  'pass/tiling.cpp',
  'pass/wording.cpp',
  name_prefix: '',
  # Meson would take a flag that ends in .so for a library, and put linker flags around it.
  name_suffix: 'plugin',
  include_directories: private_include,
  cpp_args: llvm_flags + ['-DNDEBUG'],
  cpp_pch: 'pch/with_llvm.hpp',
  # The time goes into LLVM. It finds that in the clang that loads it, which is not sanitized.
  override_options: lightly_optimised + ['b_sanitize=none'],
  build_by_default: top_level,
  install: top_level, install_dir: get_option('libdir') / 'ecbundle',
)

# -fplugin lets -mllvm see its options.
if top_level
  installed = '${libdir}/ecbundle/loops.plugin'
  pkgconfig.generate(ecbundle_loops, description: 'Offloading of loops without annotations, for clang',
    requires: 'ecbundle', extra_cflags: ['-fplugin=' + installed, '-fpass-plugin=' + installed],
    variables: {'plugin': installed})
endif
