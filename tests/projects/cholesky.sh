#!/usr/bin/env bash
# examples/cholesky. usage: cholesky.sh PROGRAM
program=$(realpath "$1")
source "$(dirname "$0")/common.sh"
for scheduler in "" --critical-path; do
  expect "the factor is right" "$program" $scheduler
  EC_DISABLE=opencl expect " 0 uploads" "$program" $scheduler
done
[[ $("$program") != *" 0 uploads"* ]] || { echo "SKIPPED: there is no OpenCL device with doubles"; exit 77; }

# On the device alone: each tile goes there, and some again; but far fewer than the 585 that tasks name.
output=$(EC_DISABLE=divide_host,update_host "$program" --trace trace.json) || fail "$output"
[[ $output =~ ([0-9]+)\ uploads.*is\ right ]] || fail "$output"
((BASH_REMATCH[1] > 55 && BASH_REMATCH[1] < 450)) || fail "$output"
grep -q '"cat":"transfer"' trace.json || fail "the trace shows no transfer"
