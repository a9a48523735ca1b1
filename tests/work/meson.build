mpirun = find_program('mpirun', required: false)
# Open MPI leaks, and its threads are not instrumented.
has_ranks = open_mpi.found() and mpirun.found() and not sanitized
any_ranks = {'OMPI_ALLOW_RUN_AS_ROOT': '1', 'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
  'OMPI_MCA_rmaps_base_oversubscribe': '1', 'PRTE_MCA_rmaps_default_mapping_policy': ':oversubscribe',
  'OMPI_MCA_btl': 'self,vader'}
if not ecbundle_work_dep.found()
  subdir_done()
endif

has_command = partition_module.found() and not sanitized
test('work',
  executable('work-test', ['cluster_test.cpp', 'models_test.cpp', 'partition_test.cpp', 'sharing_test.cpp'] +
      (has_command ? ['command_test.cpp'] : []),
    custom_target(input: 'leasing.hpp', output: 'leasing_bundles.cpp', depfile: 'leasing_bundles.d',
      command: generate),
    cpp_args: '-DSEED=@0@'.format(get_option('test_seed')), dependencies: [test_support, ecbundle_work_dep]),
  env: five_cores + {'ECBUNDLE': ecbundle.full_path(), 'VERSION_1': meson.current_source_dir() / 'version-1.json',
    'CHECKPOINT_1': meson.current_source_dir() / 'version-1.checkpoint'},
  depends: has_command ? partition_module : [], timeout: 300, suite: 'work')

if has_ranks
  test('ranks', mpirun,
    args: ['-n', '3', executable('ranks-test', 'ranks_test.cpp',
      custom_target(input: 'parts.hpp', output: 'part_bundles.cpp', depfile: 'part_bundles.d', command: generate),
      cpp_args: '-DOMPI_SKIP_MPICXX',
      dependencies: [test_support, ecbundle_work_dep, ecbundle_mapreduce_dep, open_mpi])],
    env: any_ranks + no_devices, timeout: 120, suite: ['work', 'mapreduce'])
endif
