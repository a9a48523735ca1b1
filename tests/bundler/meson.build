parts = ['compiler', 'diagnostics', 'files', 'fingerprint', 'fuzz', 'ranking', 'targets']
# These build programs of their own, with no sanitizer.
parts += sanitized or static_runtime ? [] : ['alike', 'c', 'forms', 'standalone', 'tuning', 'weight']
sources = []
foreach part : parts
  sources += part + '_test.cpp'
endforeach
bundler_test = executable('bundler-test', sources, dependencies: test_support)
foreach part : parts
  test(part, bundler_test, args: '--source-file=*/' + part + '_test.cpp',
    env: compilers + {
      'ECBUNDLE': ecbundle.full_path(),
      'ERRORS': meson.current_source_dir() / '../errors',
      'INCLUDE': include_variable['includedir'],
      'RUNTIME': runtime.full_path(),
      'PLUGIN': plugin.full_path(),
      'SEED': get_option('test_seed').to_string(),
    },
    depends: [ecbundle, plugin], timeout: 300, suite: 'bundler')
endforeach

# Only so that it keeps compiling; scripts/fuzz runs it.
static_library('fuzz-flags', 'fuzz_flags.cpp', dependencies: test_headers)
