wanted = get_option('opencl')
opencl = dependency('OpenCL', required: wanted)
if opencl.found() and cpp.has_header('CL/opencl.hpp', required: wanted)
  back_ends += {'opencl': {
    'sources': files('devices.cpp', 'job.cpp', 'programs.cpp', 'status.cpp'),
    'native': opencl,
    'pkgconfig': {'requires': ['ecbundle', 'OpenCL']},
  }}
endif
