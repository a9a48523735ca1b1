wanted = get_option('xrt')
# XRT's own pkg-config file gives wrong paths.
xrt_root = get_option('xrt_root')
xrt_include = xrt_root / (xrt_root == '/usr' ? 'include/xrt' : 'include')
xrt_directories = xrt_root == '/usr' ? [] : [xrt_root / 'lib']
xrt_core = cpp.find_library('xrt_coreutil', dirs: xrt_directories, required: wanted)
uuid = dependency('uuid', required: wanted)
if xrt_core.found() and uuid.found() and cpp.has_header('xrt/xrt_kernel.h', args: '-I' + xrt_include,
    required: wanted)
  xrt_flags = ['-isystem' + xrt_include]
  back_ends += {'xrt': {
    'sources': files('catalogue.cpp', 'devices.cpp', 'job.cpp'),
    'native': declare_dependency(compile_args: xrt_flags, dependencies: [xrt_core, uuid]),
    'pkgconfig': {'requires': ['ecbundle', 'uuid'], 'extra_cflags': xrt_flags, 'libraries': xrt_core},
  }}
endif
