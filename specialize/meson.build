ecbundle_specialize_dep = disabler()
has_jit = false
if not graph_dep.found()
  subdir_done()
endif

specialize_sources = files('cache.cpp', 'compile_queue.cpp', 'requests.cpp', 'settings.cpp', 'usage.cpp')
sources = specialize_sources
llvm_include = llvm_root / 'include'
# Only the headers of LLVM's C API are needed. The library is loaded when it is first wanted.
has_jit = (get_option('specialize').disable_auto_if(meson.is_cross_build()).allowed() and
  cpp.has_header('llvm-c/LLJIT.h', args: '-isystem' + llvm_include, required: get_option('specialize')))
if has_jit
  # It runs from memory, so it links nothing of ours.
  helper = executable('ecbundle-compiler', 'helper/instructions.cpp', 'helper/llvm.cpp', 'helper/lower.cpp',
    'helper/main.cpp', 'helper/orc.cpp', 'helper/ranges.cpp', 'helper/vectorise.cpp', '../graph/constants.cpp',
    include_directories: private_include,
    cpp_args: ['-isystem' + llvm_include, '-DEC_LLVM_ROOT="' + llvm_root + '"'],
    dependencies: [boost, dependency('dl')],
    link_args: '-s',
    override_options: moderately_optimised + ['b_sanitize=none'],
    build_by_default: false,
  )
  sources += [files('remote.cpp'), custom_target(input: ['helper_file.S', helper], output: 'helper_file.o',
    command: [cpp.cmd_array(), '-c', '-DHELPER="@INPUT1@"', '@INPUT0@', '-o', '@OUTPUT@'])]
else
  sources += files('no_llvm.cpp')
endif

ecbundle_specialize = build_target('ecbundle-specialize', sources,
  include_directories: private_include,
  cpp_args: '-fno-semantic-interposition',
  dependencies: graph_dep,
  link_args: '-Wl,-z,nodelete',
  kwargs: optional_part + {'override_options': moderately_optimised},
)
# Its thread and its kernels outlive any dlclose, also where it is linked statically.
ecbundle_specialize_dep = declare_dependency(link_with: ecbundle_specialize, dependencies: graph_dep,
  link_args: '-Wl,-z,nodelete')
meson.override_dependency('ecbundle-specialize', ecbundle_specialize_dep)
if top_level
  pkgconfig.generate(ecbundle_specialize, description: 'Run-time specialisation for ecbundle',
    requires: 'ecbundle', libraries: ecbundle_graph)
endif
