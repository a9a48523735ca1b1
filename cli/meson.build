subdir('planning')
if not build_tool
  subdir_done()
endif

ecbundle = executable('ecbundle', bundler_sources,
  'generate.cpp', 'generated_files.cpp', 'json.cpp', 'library.cpp', 'loops.cpp', 'main.cpp', 'resources.cpp',
  sanitized ? [] : 'operator_delete.cpp',  # A sanitizer has its own.
  include_directories: private_include,
  cpp_args: ['-isystem', llvm_root / 'include'],
  cpp_pch: '../base/pch/with_fmt.hpp',
  dependencies: [tool_dependencies, dependency('threads'), dependency('dl')],
  # A library that `list` loads must find this process's runtime, not bring its own.
  link_with: [planning_core, static_runtime ? [] : runtime],
  link_whole: static_runtime ? runtime : [],
  export_dynamic: static_runtime,
  # The time goes into libclang and Z3.
  override_options: lightly_optimised,
  install: top_level,
  install_rpath: '$ORIGIN' / lib_from_bin + ':' + llvm_root / 'lib',
)
meson.override_find_program('ecbundle', ecbundle)
