dispatch_sources = files(
  'cpu.cpp',
  'environment.cpp',
  'errors.cpp',
  'explanation.cpp',
  'introspect.cpp',
  'judge.cpp',
  'lease.cpp',
  'ranking.cpp',
  'registry.cpp',
  'selection.cpp',
  'setting.cpp',
  'typos.cpp',
)
