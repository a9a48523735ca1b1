runtime_sources += files(
  'cores/cgroup.cpp',
  'cores/context.cpp',
  'cores/cores.cpp',
  'cores/hwloc.cpp',
  'cores/ledger.cpp',
  'cores/team.cpp',
  'cores/topology.cpp',
  'cores/workers.cpp',
  'counted/pool.cpp',
  'devices/block_cache.cpp',
  'devices/buffer_state.cpp',
  'devices/device.cpp',
  'devices/kind.cpp',
  'devices/leasing.cpp',
  'devices/nvml.cpp',
  'devices/pending.cpp',
  'devices/poison.cpp',
  'devices/prepare.cpp',
  'devices/residents.cpp',
  'devices/stand_ins.cpp',
  'devices/transaction.cpp',
  'devices/transfers.cpp',
  'limit.cpp',
  'names.cpp',
  'report.cpp',
)
# Boost's headers are enough, but Meson finds only a Boost that has libraries too.
boost = dependency('boost', version: '>=1.81', include_type: 'system', required: false)
boost_version = '#include <boost/version.hpp>'
# One that the compiler finds by itself needs no flags. Meson's would put -isystem /usr/include in our
# pkg-config files, which breaks the standard library's own includes.
if not boost.found() or (cpp.has_header('boost/version.hpp') and
    cpp.get_define('BOOST_VERSION', prefix: boost_version) ==
    cpp.get_define('BOOST_VERSION', prefix: boost_version, dependencies: boost))
  cpp.has_header('boost/pfr/core.hpp', required: true)
  boost = declare_dependency()
endif
# It is loaded when it is needed, so it must not show in our pkg-config files.
hwloc = dependency('hwloc', version: '>=2.5')
hwloc = declare_dependency(compile_args: cpp.has_header('hwloc.h') ? [] : '-I' + hwloc.get_variable('includedir'))
resources_dependencies = [hwloc, dependency('threads'), dependency('dl'), boost]
