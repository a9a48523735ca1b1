#!/usr/bin/env bash
# The same binaries on emulated CPUs, where an instruction that the model lacks raises SIGILL.
# usage: old_cpus.sh STATS_EXAMPLE DOT_EXAMPLE DEMO
programs=$(realpath "$@")
source "$(dirname "$0")/common.sh"
need qemu-x86_64
mapfile -t program <<<"$programs"
seq 2000 -1 1 > numbers.txt

nehalem=(qemu-x86_64 -cpu Nehalem)
expect $'sum of 1000 = 250\nstats::sum(std::span<const float>) -> sum_portable' "${nehalem[@]}" "${program[0]}"
expect "-> N_SSSE3::dot_simd" "${nehalem[@]}" "${program[1]}"
expect "n = 2000: sort_radix" "${nehalem[@]}" "${program[2]}" numbers.txt

haswell=(qemu-x86_64 -cpu "Haswell,check=off")
expect "-> sum_avx2" "${haswell[@]}" "${program[0]}"
expect "-> N_AVX2::dot_simd" "${haswell[@]}" "${program[1]}"
expect "n = 2000: N_AVX2::sort_quick" "${haswell[@]}" "${program[2]}" numbers.txt

# AVX2 in CPUID, but not enabled by the operating system.
expect "-> N_SSE4::dot_simd" qemu-x86_64 -cpu Haswell,check=off,-xsave "${program[1]}"
