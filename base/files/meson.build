# Reading the tables that users save, for ec-price and the examples. The rest is in the runtime.
table_reader = {
  'include_directories': private_include,
  'override_options': lightly_optimised,
  'build_by_default': false,
}
reads_tables = get_option('pricing').enabled() or get_option('examples').enabled()
decoders = [dependency('icu-uc', required: reads_tables, disabler: true),
  cpp.find_library('unistring', has_headers: 'uniconv.h', required: reads_tables, disabler: true)]
table_text_dep = declare_dependency(dependencies: [ecbundle_dep, decoders], include_directories: private_include,
  link_with: static_library('table-text', 'numerals.cpp', 'table_format.cpp', 'table_text.cpp', 'words.cpp',
    dependencies: decoders, kwargs: table_reader))

libcsv = cpp.find_library('csv', has_headers: 'csv.h', required: reads_tables, disabler: true)
csv_dep = declare_dependency(dependencies: [libcsv, table_text_dep],
  link_with: static_library('csv-records', 'csv.cpp', dependencies: libcsv, kwargs: table_reader))
