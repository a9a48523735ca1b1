# The expression graph, which the map-reduce DSL and generators both record.
ecbundle_graph = build_target('ecbundle-graph', 'constants.cpp', 'graph.cpp',
  include_directories: private_include,
  dependencies: ecbundle_dep,
  kwargs: optional_part,
)
graph_dep = declare_dependency(link_with: ecbundle_graph, dependencies: ecbundle_dep)
