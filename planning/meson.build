# Verifying, measuring and reporting. The tool needs this whatever the `planning` option says.
planning_wanted = get_option('planning')
planning_dependencies = [
  dependency('fmt', required: planning_wanted, disabler: true),
  dependency('CLI11', required: planning_wanted, disabler: true),
]
if planning_wanted.disabled()
  planning_dependencies = [dependency('fmt', required: false, disabler: true)]
endif

planning_sources = files(
  '../base/process.cpp',
  'measure/binaries.cpp',
  'measure/fit.cpp',
  'measure/series.cpp',
  'measure/planner.cpp',
  'measure/profiler.cpp',
  'measure/race.cpp',
  'measure/refine.cpp',
  'measure/sweep.cpp',
  'report/chart.cpp',
  'report/page.cpp',
  'report/view.cpp',
  'report/winners.cpp',
  'sandbox/case_inputs.cpp',
  'sandbox/check.cpp',
  'sandbox/crowding.cpp',
  'sandbox/default_adapter.cpp',
  'sandbox/float_state.cpp',
  'sandbox/guarded_memory.cpp',
  'sandbox/harness.cpp',
  'sandbox/lent_storage.cpp',
  'sandbox/sandbox.cpp',
  'sandbox/subject.cpp',
  'sandbox/time.cpp',
  'sandbox/tolerance.cpp',
  'sandbox/values.cpp',
  'verify/emulation.cpp',
  'verify/survey.cpp',
  'verify/verifier.cpp',
  'verify/verify.cpp',
)
