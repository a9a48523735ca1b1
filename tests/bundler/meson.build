bundler_test = executable('bundler-test', 'diagnostics_test.cpp', 'files_test.cpp',
  'fingerprint_test.cpp', 'ranking_test.cpp', dependencies: test_support)
foreach part : ['diagnostics', 'files', 'fingerprint', 'ranking']
  test(part, bundler_test, args: '--source-file=*' + part + '_test.cpp',
    env: {
      'ECBUNDLE': ecbundle.full_path(),
      'ERRORS': meson.current_source_dir() / '../errors',
      'PLUGIN': plugin.full_path(),
    },
    depends: [ecbundle, plugin], timeout: 300, suite: 'bundler')
endforeach
