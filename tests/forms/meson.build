form_sources = files('templates.hpp', 'templates.cpp', 'members.hpp', 'members.cpp', 'targets.hpp', 'targets.cpp')
generated = custom_target(input: form_sources, output: ['form_bundles.cpp', 'form_bundles.hpp'],
  depfile: 'form_bundles.d', command: generate_with_header)
# A library, since `bundle_of` must know a member in another.
forms = shared_library('forms', form_sources, generated, dependencies: test_headers)
test('forms',
  executable('forms-test', 'templates_test.cpp', 'members_test.cpp', 'targets_test.cpp', 'header_test.cpp',
    generated[1], link_with: forms, dependencies: test_support),
  env: five_cores, suite: 'runtime')
