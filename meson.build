project('ecbundle', 'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'buildtype=release'],
)

cpp = meson.get_compiler('cpp')
fs = import('fs')
pkgconfig = import('pkgconfig')

# As a subproject we build only what the parent uses, and install only the runtime.
top_level = not meson.is_subproject()
sanitized = get_option('b_sanitize') != 'none'

public_include = include_directories('include')
private_include = include_directories('.', 'include')
add_project_arguments(cpp.get_supported_arguments('-Wconversion', '-Wshadow=local', '-Wundef'),
  language: 'cpp')
if cpp.get_id() == 'gcc' and cpp.version().version_compare('<13')
  # It cries wolf at `"text" + std::string` (GCC bug 105329).
  add_project_arguments('-Wno-restrict', language: 'cpp')
elif cpp.get_id() == 'clang'
  # A precompiled header from ccache would be refused in any later checkout, whose files have other dates.
  add_project_arguments('-Xclang', '-fno-pch-timestamp', language: 'cpp')
endif

# For code whose time goes elsewhere, so that optimising it harder would only slow the build.
lightly_optimised = ['unity=off'] + (get_option('optimization') in ['2', '3'] ? ['optimization=1'] : [])
moderately_optimised = ['unity=off'] + (get_option('optimization') == '3' ? ['optimization=2'] : [])

relative_to = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']
relative_to_bindir = relative_to + [get_option('prefix') / get_option('bindir')]
lib_from_bin = run_command(relative_to_bindir, get_option('prefix') / get_option('libdir'),
  check: true).stdout().strip()

llvm_root = get_option('llvm_root')
foreach suffix : ['', '-19', '-20', '-21', '-22']
  if llvm_root == ''
    llvm_config = find_program('llvm-config' + suffix, version: ['>=19', '<23'], native: true, required: false)
    llvm_root = llvm_config.found() ? run_command(llvm_config, '--prefix', check: true).stdout().strip() : ''
  endif
endforeach
llvm_root = llvm_root != '' ? llvm_root : '/usr'

runtime_sources = []
foreach part : ['base', 'dispatch', 'resources', 'planning/runtime', 'scheduling/bound']
  subdir(part)
endforeach

static_runtime = get_option('default_library') == 'static'
# An installation has the archive too, for `pkg-config --static`. It takes no second compilation.
runtime = build_target('ecbundle', runtime_sources,
  target_type: top_level and not static_runtime ? 'both_libraries' : 'library',
  include_directories: private_include,
  # With one, g++ 12's optimiser warns of the standard library's own code.
  cpp_pch: get_option('optimization') == '0' ? ['base/pch/standard.hpp'] : [],
  dependencies: resources_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  # Workers and fork handlers outlive any dlclose.
  # Its calls bind within it, since a lookup costs each program's start 900 instructions.
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  cpp_args: '-fno-semantic-interposition',
  override_options: 'unity=off',
  soversion: '0',
  install: true,
)
# For commands that Meson does not build itself, such as nvcc's. pkg-config has the same variable.
include_variable = {'includedir': meson.current_source_dir() / 'include'}
ecbundle_dep = declare_dependency(
  link_with: runtime,
  include_directories: public_include,
  dependencies: [dependency('threads'), boost],
  variables: include_variable,
)
meson.override_dependency('ecbundle', ecbundle_dep)

# In a subproject the optional parts are static, so that a parent that installs itself needs none.
optional_static_part = {
  'target_type': 'static_library',
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': 'unity=off',
  'build_by_default': top_level,
  'install': top_level,
}
optional_part = optional_static_part
if top_level and get_option('default_library') != 'static'
  optional_part += {'target_type': 'shared_library', 'soversion': '0', 'install_rpath': '$ORIGIN'}
endif

subdir('planning')
subdir('bundler')
subdir('cli')
generate_with_warnings = [ecbundle, 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@']
strictly = get_option('werror') ? ['--werror'] : []
generate = generate_with_warnings + strictly
generate_with_header = [ecbundle, 'generate', '-o', '@OUTPUT0@', '--header', '@OUTPUT1@',
  '--depfile', '@DEPFILE@', '@INPUT@', strictly]

back_ends = {}
foreach part : ['opencl', 'cuda', 'xrt', 'devices']
  subdir('resources' / part)
endforeach
foreach part : ['base/files', 'scheduling', 'graph', 'specialize', 'loops', 'workloads/mpi', 'workloads/partition',
    'workloads/cluster', 'mapreduce', 'variants', 'workloads/pricing', 'cli/partition', 'cli/price']
  subdir(part)
endforeach

if top_level
  install_subdir('include/ec', install_dir: get_option('includedir'))
  subdir('packaging')
  foreach part : ['examples', 'tests', 'benchmarks']
    if not get_option(part).disabled()
      subdir(part)
    endif
  endforeach
endif
