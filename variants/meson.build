# ec::lib is built with ecbundle like any user's code, on the public API alone.
highway = dependency('libhwy', required: get_option('lib'))
highway_contrib = dependency('libhwy-contrib', required: get_option('lib'))
if not (highway.found() and highway_contrib.found())
  ecbundle_lib = disabler()
  ecbundle_lib_dep = disabler()
  lib_parts = disabler()
  subdir_done()
endif

# Each folder has a public header of its own name, and its adapters in inputs.hpp. `generate` also
# reads the sources that have no annotations, so that a change to them makes a plan stale.
#
# Parsing headers is most of the build's time. So variants that need no file of their own are in
# headers, and folders are built in a few parts. The demo needs only the first.
parts = {
  'ordering': {
    'merge': {'host': ['variants.hpp']},
    'partition': {'host': ['variants.hpp', 'simd.cpp']},
    'sort': {'host': ['variants.hpp', 'generator.hpp', 'generator.cpp', 'serial.cpp', 'simd.cpp', 'split.cpp',
      'strays.cpp'],
      'opencl': ['opencl.hpp'], 'cuda': ['cuda.hpp', 'cub.cu'], 'xrt': ['xrt.hpp']},
  },
  'filters': {
    'convolve': {'host': ['variants.hpp', 'direct.cpp', 'fft.cpp'],
      'opencl': ['opencl.hpp'], 'cuda': ['cuda.cu'], 'xrt': ['xrt.hpp']},
    'median_filter': {'host': ['variants.hpp', 'generator.hpp', 'generator.cpp', 'network.cpp', 'histogram.cpp'],
      'opencl': ['opencl.hpp']},
    'filter2d': {'host': ['variants.hpp', 'generator.hpp', 'generator.cpp', 'simd.cpp', 'box.cpp', 'fft.cpp'],
      'opencl': ['opencl.hpp'], 'cuda': ['cuda.cu']},
    'edges': {'host': ['variants.hpp', 'simd.cpp'], 'opencl': ['opencl.hpp'], 'cuda': ['cuda.cu']},
    'match_template': {'host': ['variants.hpp', 'simd.cpp'], 'opencl': ['opencl.hpp']},
  },
  'numeric': {
    'matmul': {'host': ['variants.hpp', 'direct.cpp', 'dots.cpp', 'few_rows.cpp', 'simd.cpp', 'openblas.cpp'],
      'opencl': ['opencl.hpp'], 'cuda': ['cublas.hpp']},
    'solve': {'host': ['variants.hpp', 'small.hpp', 'balance.cpp', 'simd.cpp', 'small.cpp', 'solver.cpp', 'system.cpp']},
    'floyd_warshall': {'host': ['variants.hpp', 'simd.cpp']},
    'lcs': {'host': ['variants.cpp', 'rows.cpp']},
    'closest_pair': {'host': ['textbook.cpp', 'grid.cpp']},
  },
}

lib_dependencies = [ecbundle_specialize_dep, highway, highway_contrib, dependency('dl')]
lib_places = ['host']
foreach name : get_option('lib_devices')
  back_end = get_variable('ecbundle_' + name + '_dep')
  if back_end.found()
    lib_places += name
    lib_dependencies += back_end
  endif
endforeach

# Highway's SSSE3 target also runs on every CPU that its SSE4 one does, and has all that these variants need.
lib_flags = []
if host_machine.cpu_family() == 'x86_64' and not ' '.join(get_option('cpp_args')).contains('HWY_DISABLED')
  lib_flags += '-DHWY_DISABLED_TARGETS=HWY_SSE4'
endif
lib_part = {
  'include_directories': private_include,
  'cpp_args': lib_flags,
  'dependencies': lib_dependencies,
  'gnu_symbol_visibility': 'inlineshidden',
  'override_options': 'unity=off',
  'build_by_default': false,
  'pic': true,
}
lib_parts = {'common': static_library('ec-common', 'common/shapes.cpp', kwargs: lib_part)}
foreach part, folders : parts
  read = []
  compiled = []
  foreach folder, names_for : folders
    read += files('../include/ec/lib' / folder + '.hpp', folder / 'inputs.hpp')
    foreach place : lib_places
      foreach name : names_for.get(place, [])
        source = files(folder / name)
        # Reading CUB would take as long as compiling it.
        read += name == 'cub.cu' ? [] : source
        if name.endswith('.cu')
          compiled += custom_target(input: source, output: folder + '_cuda.o',
            depfile: folder + '_cuda.d', command: compile_cuda)
        elif name.endswith('.cpp')
          compiled += source
        endif
      endforeach
    endforeach
  endforeach
  compiled += custom_target(input: read, output: part + '_bundles.cpp', depfile: part + '_bundles.d',
    command: generate)
  lib_parts += {part: static_library('ec-' + part, compiled, kwargs: lib_part)}
endforeach

all_parts = []
foreach name, part : lib_parts
  all_parts += part
endforeach
ecbundle_lib = build_target('ecbundle-lib',
  link_whole: all_parts,
  dependencies: lib_dependencies,
  kwargs: optional_part,
)
ecbundle_lib_dep = declare_dependency(link_with: ecbundle_lib, dependencies: ecbundle_dep)
meson.override_dependency('ecbundle-lib', ecbundle_lib_dep)
if top_level
  pkgconfig.generate(ecbundle_lib, description: 'The ecbundle function library', requires: 'ecbundle')
endif
