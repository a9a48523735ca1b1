resources_sources = files(
  'cgroup.cpp',
  'context.cpp',
  'cores.cpp',
  'pool.cpp',
  'team.cpp',
  'topology.cpp',
  'workers.cpp',
)
resources_dependencies = [dependency('hwloc', version: '>=2.4'), dependency('threads')]
