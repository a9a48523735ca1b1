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

public_include = include_directories('include')
private_include = include_directories('.', 'include')
add_project_arguments(cpp.get_supported_arguments('-Wconversion', '-Wshadow=local', '-Wundef'),
  language: 'cpp')
if cpp.get_id() == 'gcc' and cpp.version().version_compare('<13')
  # It cries wolf at `"text" + std::string` (GCC bug 105329).
  add_project_arguments('-Wno-restrict', language: 'cpp')
endif

subdir('dispatch')
subdir('resources')

runtime = library('ecbundle', dispatch_sources, resources_sources,
  include_directories: private_include,
  dependencies: resources_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  # Workers and fork handlers outlive any dlclose.
  link_args: '-Wl,-z,nodelete',
  cpp_args: '-fno-semantic-interposition',
  soversion: '0',
  install: true,
)
ecbundle_dep = declare_dependency(
  link_with: runtime,
  include_directories: public_include,
  dependencies: dependency('threads'),
)
meson.override_dependency('ecbundle', ecbundle_dep)

subdir('bundler')
generate_with_warnings = [ecbundle, 'generate', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@INPUT@']
generate = generate_with_warnings + (get_option('werror') ? ['--werror'] : [])

# In a subproject the optional parts are static, so that a parent that installs itself needs none.
optional_part = {
  'target_type': top_level ? 'library' : 'static_library',
  'gnu_symbol_visibility': 'inlineshidden',
  'build_by_default': top_level,
  'install': top_level,
}
if top_level
  optional_part += {'soversion': '0', 'install_rpath': '$ORIGIN'}
endif

subdir('variants')

if top_level
  install_subdir('include/ec', install_dir: get_option('includedir'))
  pkgconfig.generate(runtime,
    description: 'Predicate dispatch for C++',
    libraries: '-pthread',
    variables: {'ecbundle': '${prefix}' / get_option('bindir') / 'ecbundle'},
  )
  foreach part : ['examples', 'tests', 'benchmarks']
    if not get_option(part).disabled()
      subdir(part)
    endif
  endforeach
endif
