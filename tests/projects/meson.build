# Whole builds, as a user would do them. These are the slow tests.
project_test = {
  'env': compilers + {'SOURCE_ROOT': meson.project_source_root(), 'BUILD_ROOT': meson.project_build_root()},
  'suite': 'projects',
  'timeout': 900,
}
slow_test = project_test + {'suite': 'slow'}
test('wrap', find_program('wrap.sh'), args: ecbundle, priority: 1, kwargs: project_test)
test('wrap-with-its-own-tool', find_program('wrap.sh'), kwargs: slow_test)
test('adapters', find_program('adapters.sh'), args: ecbundle, kwargs: project_test)
test('tutorial', find_program('tutorial.sh'), kwargs: project_test)
test('system-macros', find_program('system_macros.sh'), kwargs: project_test)
test('cmake', find_program('cmake.sh'), kwargs: project_test)
test('c-library', find_program('c_library.sh'), kwargs: project_test)
test('devices-example', find_program('devices.sh'), kwargs: project_test)
if not get_option('examples').disabled()
  test('scheduling-example', find_program('scheduling.sh'), args: scheduling_example, kwargs: project_test)
  test('cholesky-example', find_program('cholesky.sh'), args: cholesky_example, kwargs: project_test)
endif
if ecbundle_mapreduce_dep.found()
  test('mapreduce-example', find_program('mapreduce.sh'), kwargs: project_test)
endif
if ec_price.found()
  test('work-example', find_program('work.sh'), kwargs: project_test)
  if has_ranks
    test('network', find_program('network.sh'), args: ec_price.full_path(), kwargs: slow_test)
  endif
endif
if loops_plugin.found()
  test('loops-example', find_program('loops.sh'), kwargs: project_test)
endif
if highway.found() and highway_contrib.found()
  if has_jit
    test('specialize-example', find_program('specialize.sh'), kwargs: project_test)
  endif
  test('installed', find_program('installed.sh'), kwargs: project_test)
  foreach name, compiler : compilers
    test('highway-' + name.to_lower(), find_program('highway.sh'), args: compiler, kwargs: project_test)
  endforeach
  if host_machine.cpu_family() == 'x86_64' and not get_option('examples').disabled()
    test('old-cpus', find_program('old_cpus.sh'), args: [stats_example, dot_example, demo],
      kwargs: project_test)
    if ecbundle_pricing_dep.found() and ecbundle_mapreduce_dep.found()
      all_bundles = executable('all-bundles', 'all_bundles.cpp',
        objects: stats_example.extract_objects(stats_sources, stats_bundles),
        link_whole: [pipelines_bundles, kmeans_bundles, median_bundles], override_options: 'optimization=0',
        dependencies: [test_headers, ecbundle_planning_dep, ecbundle_lib_dep, ecbundle_pricing_dep,
          ecbundle_mapreduce_dep, ecbundle_specialize_dep])
      test('masked-features', find_program('masked_features.sh'), args: [all_bundles, dot_example],
        kwargs: slow_test + {'timeout': 3600})
    endif
    test('aarch64', find_program('aarch64.sh'), args: ecbundle, kwargs: slow_test)
  endif
endif
