cases = custom_target(output: 'cases.cpp',
  command: [executable('make-cases', 'make_cases.cpp'), get_option('test_seed').to_string(), '@OUTPUT@'])
# Random predicates compare signed with unsigned, contradict themselves and leave holes.
case_library = static_library('cases', cases,
  custom_target(input: cases, output: 'case_bundles.cpp', depfile: 'case_bundles.d',
    command: generate_with_warnings),
  cpp_args: '-w', override_options: 'optimization=0', dependencies: test_headers)
test('property',
  executable('property-test', 'property_test.cpp', link_with: case_library, dependencies: test_support),
  timeout: 300, suite: 'runtime')
