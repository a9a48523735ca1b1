# Verifying, measuring and reporting. The tool needs this whatever the `planning` option says.
planning_wanted = get_option('planning')
planning_dependencies = [
  dependency('fmt', required: planning_wanted, disabler: true),
  dependency('CLI11', required: planning_wanted, disabler: true),
]
if planning_wanted.disabled()
  planning_dependencies = [dependency('fmt', required: false, disabler: true)]
endif
# The time goes into the code under test, so optimising this harder only slows its build.
lightly_optimised = ['unity=off'] + (get_option('optimization') in ['2', '3'] ? ['optimization=1'] : [])

planning_core = static_library('planning-core',
  'cli/commands.cpp',
  'cli/json.cpp',
  'cli/terminal.cpp',
  'cli/text.cpp',
  'lab/bench.cpp',
  'lab/check.cpp',
  'lab/clock.cpp',
  'lab/laboratory.cpp',
  'lab/subject.cpp',
  'lab/time.cpp',
  'measure/fit.cpp',
  'measure/lane.cpp',
  'measure/planner.cpp',
  'measure/profiler.cpp',
  'measure/refine.cpp',
  'measure/store.cpp',
  'measure/sweep.cpp',
  'report/chart.cpp',
  'report/page.cpp',
  'report/view.cpp',
  'verify/survey.cpp',
  'verify/verifier.cpp',
  'verify/verify.cpp',
  include_directories: private_include,
  cpp_pch: '../pch/with_fmt.hpp',
  dependencies: planning_dependencies,
  gnu_symbol_visibility: 'inlineshidden',
  override_options: lightly_optimised,
  build_by_default: false,
  pic: true,
)

ecbundle_planning_dep = disabler()
if planning_wanted.disabled() or is_disabler(planning_core)
  subdir_done()
endif
ecbundle_planning = build_target('ecbundle-planning', 'cli/run_tool.cpp',
  link_whole: planning_core,
  include_directories: private_include,
  dependencies: [ecbundle_dep, planning_dependencies],
  # Only a command line is parsed here, and CLI11 takes twice as long to compile with optimisation.
  kwargs: optional_part + {'override_options': ['unity=off', 'optimization=0']},
)
ecbundle_planning_dep = declare_dependency(link_with: ecbundle_planning, dependencies: ecbundle_dep)
meson.override_dependency('ecbundle-planning', ecbundle_planning_dep)
if top_level
  pkgconfig.generate(ecbundle_planning, description: 'Verifying and planning ecbundle bundles',
    requires: 'ecbundle')
endif
