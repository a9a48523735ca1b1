test('files', executable('files-test', 'file_test.cpp', 'json_test.cpp', dependencies: test_support), suite: 'runtime')
test('table-text', executable('table-text-test', 'table_text_test.cpp', dependencies: [test_support, table_text_dep]),
  suite: 'tables')
test('csv', executable('csv-test', 'csv_test.cpp', dependencies: [test_support, csv_dep]), suite: 'tables')
