# The tool links the runtime, for `list`, so a cross build uses one that was built natively.
wanted = get_option('tool').disable_auto_if(meson.is_cross_build())
tool_dependencies = [
  cpp.find_library('clang', dirs: llvm_root / 'lib', required: wanted),
  dependency('z3', required: wanted, include_type: 'system'),
  dependency('fmt', required: wanted),
  dependency('nlohmann_json', required: wanted),
  dependency('CLI11', required: wanted),
  boost,
]
build_tool = fs.exists(llvm_root / 'include/clang-c/Index.h')
foreach each : tool_dependencies
  build_tool = build_tool and each.found()
endforeach

if not build_tool
  ecbundle = find_program('ecbundle', native: true, required: false)
  if wanted.enabled()
    error('Building the tool takes these packages: ' +
      'libclang-19-dev llvm-19-dev libz3-dev libfmt-dev nlohmann-json3-dev libcli11-dev')
  elif not ecbundle.found()
    message('There is no ecbundle on PATH, so the parts that have bundles of their own are left out')
    ecbundle = disabler()
  endif
  subdir_done()
endif

config = configuration_data()
config.set_quoted('EC_VERSION', meson.project_version())
config.set_quoted('EC_LLVM_ROOT', llvm_root)
config.set_quoted('EC_SOURCE_INCLUDE_DIR', meson.project_source_root() / 'include')
config.set_quoted('EC_INCLUDE_FROM_BIN', run_command(relative_to_bindir,
  get_option('prefix') / get_option('includedir'), check: true).stdout().strip())
config.set_quoted('EC_LIB_FROM_BIN', lib_from_bin)
configure_file(output: 'config.hpp', configuration: config)

bundler_sources = files(
  'crash_guard.cpp',
  'diagnostics.cpp',
  'emit/definitions.cpp',
  'emit/emit.cpp',
  'emit/harmless.cpp',
  'emit/header.cpp',
  'emit/helpers.cpp',
  'emit/layout.cpp',
  'emit/parts.cpp',
  'emit/planning.cpp',
  'emit/sources.cpp',
  'emit/tables.cpp',
  'emit/walk.cpp',
  'emit/wrapper.cpp',
  'files.cpp',
  'generic.cpp',
  'installation.cpp',
  'link/extending.cpp',
  'link/fingerprints.cpp',
  'link/helpers.cpp',
  'link/languages.cpp',
  'link/link.cpp',
  'link/pruning.cpp',
  'link/serving.cpp',
  'model.cpp',
  'rank/counterexample.cpp',
  'rank/coverage.cpp',
  'rank/logic.cpp',
  'rank/order.cpp',
  'rank/rank.cpp',
  'rank/reals.cpp',
  'read/agreement.cpp',
  'read/assembly.cpp',
  'read/clauses.cpp',
  'read/clones.cpp',
  'read/compiler.cpp',
  'read/complaints.cpp',
  'read/cursor.cpp',
  'read/database.cpp',
  'read/definitions.cpp',
  'read/descriptions.cpp',
  'read/entities.cpp',
  'read/features.cpp',
  'read/flags.cpp',
  'read/functions.cpp',
  'read/headers.cpp',
  'read/heads.cpp',
  'read/helpers.cpp',
  'read/inputs.cpp',
  'read/instances.cpp',
  'read/layouts.cpp',
  'read/leaks.cpp',
  'read/listing.cpp',
  'read/lowering.cpp',
  'read/macros.cpp',
  'read/marked.cpp',
  'read/members.cpp',
  'read/mirror.cpp',
  'read/probed.cpp',
  'read/probes.cpp',
  'read/reach.cpp',
  'read/read.cpp',
  'read/relocate.cpp',
  'read/targets.cpp',
  'read/templates.cpp',
  'read/to_formula.cpp',
  'read/tokens.cpp',
  'read/toolchain.cpp',
  'read/tuning.cpp',
  'read/unit.cpp',
  'standalone/built_in_plan.cpp',
  'standalone/conditions.cpp',
  'standalone/detection.cpp',
  'standalone/dispatcher.cpp',
  'standalone/expressions.cpp',
  'standalone/prototypes.cpp',
  'standalone/section.cpp',
  'standalone/standalone.cpp',
  'standalone/targets.cpp',
  'standalone/walks.cpp',
  'syntax.cpp',
)
