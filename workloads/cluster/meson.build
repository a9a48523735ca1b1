ecbundle_work_dep = disabler()
wanted = get_option('work').disable_auto_if(meson.is_cross_build())
# Cbc's newer releases no longer link their users with the libraries that they are built on.
cbc = []
has_cbc = true
foreach name : ['cbc', 'cgl', 'osi-clp', 'clp', 'osi', 'coinutils']
  cbc += dependency(name, required: wanted, include_type: 'system')
  has_cbc = has_cbc and cbc[-1].found()
endforeach
eigen = dependency('eigen3', required: wanted, include_type: 'system')
work_fmt = dependency('fmt', required: wanted)
if not (has_cbc and eigen.found() and work_fmt.found())
  subdir_done()
endif

partitioners = static_library('partitioners', partition_sources,
  include_directories: private_include,
  cpp_pch: '../../base/pch/with_fmt.hpp',
  dependencies: [cbc, work_fmt],
  gnu_symbol_visibility: 'hidden',
  override_options: moderately_optimised,
  build_by_default: false,
  pic: true,
)

ecbundle_work = build_target('ecbundle-work',
  'accuracy.cpp',
  'backlog.cpp',
  'checkpoint.cpp',
  'cluster.cpp',
  'curve.cpp',
  'executor.cpp',
  'fit.cpp',
  'grid.cpp',
  'ledger.cpp',
  'model_file.cpp',
  'platform_set.cpp',
  'platforms.cpp',
  'run_state.cpp',
  'schedule.cpp',
  'share.cpp',
  'timings.cpp',
  link_whole: partitioners,
  include_directories: private_include,
  cpp_pch: '../../base/pch/with_fmt.hpp',
  dependencies: [ecbundle_dep, cbc, eigen, work_fmt],
  # The time goes into the shares, and the partitioners.
  kwargs: optional_part + {'override_options': lightly_optimised},
)
ecbundle_work_dep = declare_dependency(link_with: ecbundle_work, dependencies: ecbundle_mpi_dep)
meson.override_dependency('ecbundle-work', ecbundle_work_dep)
if top_level
  pkgconfig.generate(ecbundle_work, description: 'Dividing workloads among platforms',
    requires: ['ecbundle', 'ecbundle-mpi'])
endif
