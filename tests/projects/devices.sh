#!/usr/bin/env bash
# examples/devices against `meson install`: one binary, on whatever the machine has or seems to have.
source "$(dirname "$0")/common.sh"
install_package
pkg-config --exists ecbundle-opencl || { echo "SKIPPED: built without OpenCL"; exit 77; }
meson setup build "$SOURCE_ROOT/examples/devices" -Dwerror=true
ninja -C build
mkdir no-drivers
export CUDA_VISIBLE_DEVICES=-1

expect "-> scale_opencl" build/scale
EC_DISABLE=OpenCL expect "hidden by EC_DISABLE" build/scale
OCL_ICD_VENDORS=$PWD/no-drivers expect "-> scale_portable" build/scale
XCL_EMULATION_MODE=sw_emu expect "right" build/scale
! ldd build/scale | grep cudart || fail "cudart is not static"

expect "opencl:0: " ecbundle resources
expect "cuda: missing: " ecbundle resources
OCL_ICD_VENDORS=$PWD/no-drivers expect "opencl: missing: no OpenCL driver is installed" ecbundle resources
HWLOC_SYNTHETIC="pack:2 [numa] pu:4" expect "NUMA nodes 0-3" ecbundle resources
[[ ! -e /etc/OpenCL/vendors/pocl.icd ]] ||
  HWLOC_SYNTHETIC="pack:2 [numa] pu:4" expect "PoCL would abort" build/scale
EC_DISABLE=opencl expect '"missing": "hidden by EC_DISABLE"' ecbundle resources --json
! ldd "$prefix/bin/ecbundle" | grep -E '^\s*lib(OpenCL|cuda|xrt)' || fail "the tool links a device library"
