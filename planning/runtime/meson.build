# Reading, following and learning plans is part of the runtime.
runtime_sources += files(
  'arrange.cpp',
  'cost_model.cpp',
  'experience.cpp',
  'files.cpp',
  'learning/contest.cpp',
  'learning/learner.cpp',
  'learning/lookout.cpp',
  'learning/saving.cpp',
  'loaded.cpp',
  'meter.cpp',
  'read.cpp',
  'store.cpp',
  'time_curve.cpp',
  'write.cpp',
)
