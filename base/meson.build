runtime_sources += files('affinity.cpp', 'cpu.cpp', 'files/file.cpp', 'files/json.cpp', 'files/json_outline.cpp',
  'loader.cpp', 'openmp.cpp', 'runtime_lock.cpp', 'thread.cpp')
cpp.has_header('nlohmann/json.hpp', required: true)
