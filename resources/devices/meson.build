# Makes a library, a dependency and a probe for each back end that was found.
probes = []
foreach name : ['opencl', 'cuda', 'xrt']
  if name not in back_ends
    set_variable('ecbundle_' + name + '_dep', disabler())
    continue
  endif
  found = back_ends[name]
  kind = optional_part
  if found.get('always_static', false)
    kind = optional_static_part
  endif
  back_end = build_target('ecbundle-' + name, found['sources'],
    include_directories: private_include,
    dependencies: [ecbundle_dep, found['native']],
    link_args: '-Wl,-z,nodelete',
    kwargs: kind,
  )
  dependency = declare_dependency(link_with: back_end, dependencies: [ecbundle_dep, found['native']],
    variables: include_variable)
  set_variable('ecbundle_' + name + '_dep', dependency)
  meson.override_dependency('ecbundle-' + name, dependency)
  if top_level
    pkgconfig.generate(back_end, description: 'The ' + name + ' back end of ecbundle',
      kwargs: found['pkgconfig'])
    # `ecbundle resources` loads these, so that the tool itself links no device library. They find
    # the runtime in the tool.
    probes += shared_module('probe-' + name, name_prefix: '',
      objects: back_end.extract_all_objects(recursive: false),
      dependencies: found['native'],
      install: true, install_dir: get_option('libdir') / 'ecbundle',
    )
  endif
endforeach
