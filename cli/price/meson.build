ec_price = disabler()
if not top_level
  subdir_done()
endif

wanted = get_option('pricing')
price_dependencies = [ecbundle_pricing_dep, ecbundle_work_dep, csv_dep,
  dependency('fmt', required: wanted, disabler: true)]
ec_price = executable('ec-price', 'files.cpp', 'main.cpp', 'output.cpp', 'portfolio.cpp',
  link_with: static_library('price-rounds', 'rounds.cpp', dependencies: price_dependencies),
  dependencies: [price_dependencies, dependency('CLI11', required: wanted, disabler: true)],
  # CLI11 takes twice as long to compile with optimisation, and the time goes into the libraries.
  override_options: ['unity=off', 'optimization=0'],
  install: true,
  install_rpath: '$ORIGIN' / lib_from_bin,
)
