ecbundle_scheduling_dep = disabler()
if get_option('scheduling').disabled()
  subdir_done()
endif

ecbundle_scheduling = build_target('ecbundle-scheduling',
  'brief_tasks.cpp',
  'buffer_waits.cpp',
  'graph_adding.cpp',
  'graph_ending.cpp',
  'observed_times.cpp',
  'parking.cpp',
  'placement.cpp',
  'scheduler.cpp',
  'staging.cpp',
  'task_pool.cpp',
  'trace.cpp',
  'waiting.cpp',
  'workers.cpp',
  include_directories: private_include,
  dependencies: ecbundle_dep,
  cpp_args: '-fno-semantic-interposition',
  link_args: ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions'],
  kwargs: optional_part,
)
# A thread that has submitted runs its code when it ends, which may be after any dlclose.
ecbundle_scheduling_dep = declare_dependency(link_with: ecbundle_scheduling, dependencies: ecbundle_dep,
  link_args: '-Wl,-z,nodelete')
meson.override_dependency('ecbundle-scheduling', ecbundle_scheduling_dep)
if top_level
  pkgconfig.generate(ecbundle_scheduling, description: 'A dataflow scheduler for ecbundle calls',
    requires: 'ecbundle')
endif
