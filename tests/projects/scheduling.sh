#!/usr/bin/env bash
# examples/scheduling. usage: scheduling.sh PROGRAM
program=$(realpath "$1")
source "$(dirname "$0")/common.sh"
expect "9592 primes below 100000" "$program"
expect "on battery: primes_by_division" "$program"
EC_PREFER=primes_by_sieve expect "on battery: primes_by_sieve" "$program"
(($(wc -l < "$SOURCE_ROOT/examples/scheduling/critical_path.hpp") < 115)) || fail "the tutorial has grown"
