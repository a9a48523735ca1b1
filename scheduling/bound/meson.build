# Bound calls and their tracker are part of the runtime, so that a scheduler of the user's own needs
# nothing more.
runtime_sources += files('bound_call.cpp', 'lending.cpp', 'options.cpp', 'running.cpp', 'timing.cpp',
  '../dependencies/access_map.cpp', '../dependencies/tracker.cpp')
