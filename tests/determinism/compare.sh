#!/usr/bin/env bash
# Builds swarm.c, the core and the physics in several ways, and fails unless each gives what this build gives.
# usage: compare.sh SOURCE_FOLDER BUILD_FOLDER PROGRAM
set -euo pipefail
source=$1 build=$2 program=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
generated=$build/tests/determinism/kith_generated/swarm
# The one header that the core takes from outside the C library suits any processor.
cp /usr/include/xxhash.h "$work"
# No file is read, so what the scene wants of kith::data, and of its libraries, is left unresolved.
mapfile -t physics < <(find "$source/src/scene" "$source/src/physics" -name '*.c' -not -path '*/gltf/*'
    find "$build/include/kith" -name '*.kith.c' -not -name 'arcade.*')
expected=$("$program" 1)
echo "this build: $expected"

# compare RUNNER COMPILER FLAG...
compare() {
    local runner=$1 result
    shift
    "$@" -std=c11 -ffp-contract=off -D_XOPEN_SOURCE=700 -pthread -fno-math-errno -I"$source/include" \
        -I"$source/src" -I"$build/include" -I"$generated" -I"$work" "$source"/src/core/{*,os/posix}/*.c \
        "${physics[@]}" "$generated/swarm.kith.c" "$source"/tests/determinism/*.c -lm \
        -Wl,--unresolved-symbols=ignore-all -no-pie -o "$work/swarm"
    result=$("$runner" "$work/swarm" 4)
    echo "$*, 4 workers: $result"
    [ "$result" = "$expected" ]
}

[ "$("$program" 4)" = "$expected" ]
compare env gcc -O0
compare env clang -O3 -march=native
compare qemu-aarch64 aarch64-linux-gnu-gcc -O2 -static
