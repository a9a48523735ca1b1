# What pkg-config and CMake find the runtime by.
# The wrappers are C++, whichever compiler links them. libstdc++ comes first as well, or the loader
# would search the runtime for each of its two thousand symbols.
pkgconfig.generate(name: 'ecbundle',
  description: 'Predicate dispatch for C and C++',
  libraries: ['-Wl,-lstdc++', runtime, '-pthread', '-lstdc++', '-lm'],
  variables: {'ecbundle': '${prefix}' / get_option('bindir') / 'ecbundle'},
)

found_by = {
  'VERSION': meson.project_version(),
  'KIND': static_runtime ? 'STATIC' : 'SHARED',
  'RUNTIME': static_runtime ? 'libecbundle.a' : 'libecbundle.so.0',
}
foreach name, directory : {'INCLUDE_FROM_LIB': 'includedir', 'BIN_FROM_LIB': 'bindir'}
  found_by += {name: run_command(relative_to, get_option('prefix') / get_option('libdir'),
    get_option('prefix') / get_option(directory), check: true).stdout().strip()}
endforeach
foreach file : ['ecbundleConfig.cmake', 'ecbundleConfigVersion.cmake']
  configure_file(input: file + '.in', output: file, configuration: found_by, format: 'cmake@',
    install_dir: get_option('libdir') / 'cmake/ecbundle')
endforeach
