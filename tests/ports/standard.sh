#!/usr/bin/env bash
# Shows that the headers and generated code are standard C11 and C++20 to a compiler that is neither
# gcc nor clang, and that a game built in that way gives the same hash.
# usage: standard.sh SOURCE_FOLDER BUILD_FOLDER
set -euo pipefail
source=$1 build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for schema in "$source"/tests/{schema/goods,schema/rules,world/world,determinism/swarm}.kith; do
    "$build/src/schema/kith-gen" "$schema" -o kith
done
printf '#include "%s"\n' "$source"/include/kith/*.h "$build"/include/kith/*.h >headers.c
unknown=(clang -fgnuc-version=0 -U__clang__ -pedantic-errors -Wno-unused-command-line-argument
    -ffp-contract=off -I"$source/include" -I"$build/include" -Ikith)

# Prints the reserved words and the pragmas in Kith's own lines, those of unused macros included.
# The standard's words are let through, and those that the standard headers' macros expand to.
extensions() {
    awk '/^# [0-9]/ { own = $3 ~ /kith\/(detail\/)?[^\/]*"$/; next } own' |
        grep -oE '\b(__\w+|_[A-Z]\w*|asm|typeof)\b|^#pragma.*' | sort -u |
        grep -vxE '__VA_ARGS__|_Bool|__null|__builtin_offsetof' || true
}

for language in "-xc -std=c11" "-xc++ -std=c++20"; do
    compile=("${unknown[@]}" "${language% *}" "${language#* }")
    "${compile[@]}" -fsyntax-only headers.c kith/*.c
    found=$("${compile[@]}" -E -dD headers.c kith/*.c | extensions)
    [ -z "$found" ] || { echo "with no fallback, under $language: $found" && exit 1; }
done
# The search must find them where they are.
clang -I"$source/include" -I"$build/include" -E -dD headers.c | extensions | grep -x __attribute__

"${unknown[@]}" -std=c11 "$source"/tests/determinism/*.c kith/swarm.kith.c -o swarm \
    -L"$build/lib" -Wl,-rpath,"$build/lib" -lkith_{physics,scene,data,core} -lm
[ "$(./swarm)" = "$("$build/tests/bin/swarm")" ]
