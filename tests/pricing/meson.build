if not ecbundle_pricing_dep.found()
  subdir_done()
endif

paths_test = executable('paths-test', 'intervals_test.cpp', 'paths_test.cpp',
  dependencies: [test_support, ecbundle_pricing_dep, dependency('dl')])
# Those take millions of paths.
left_out = sanitized ? ['--test-case-exclude=*closed forms'] : []
test('pricing', paths_test, args: left_out, env: five_cores + no_devices, timeout: 300, suite: 'pricing')
foreach kind : pricing_places
  test('pricing-' + kind, paths_test, args: '--source-file-exclude=*intervals_test.cpp',
    env: five_cores + {'NEEDS': kind}, timeout: 300, suite: ['pricing', kind])
endforeach
if build_tool and not sanitized
  test('pricing-verify', ecbundle, args: ['verify', ecbundle_pricing, '--max-metric', '200'], timeout: 300,
    suite: 'pricing')
endif

if ec_price.found()
  test('portfolio',
    executable('portfolio-test', 'portfolio_test.cpp', '../../cli/price/portfolio.cpp',
      dependencies: [test_support, ecbundle_pricing_dep, csv_dep, dependency('fmt')]),
    suite: 'tables')
  test('ec-price', executable('price-test', 'price_test.cpp', dependencies: [test_support, ecbundle_pricing_dep]),
    args: has_ranks ? [] : ['--test-case-exclude=*ranks*'],
    env: any_ranks + {'PRICE': ec_price.full_path(),
      'OPTIONS': meson.project_source_root() / 'examples/pricing/options.csv'},
    depends: ec_price, timeout: 300, suite: 'pricing')
endif
