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

# The C library defines some extensions away, so the search has empty standard headers.
mkdir empty
touch empty/{float,limits,math,stdalign,stdbool,stddef,stdint,stdio,stdlib,string}.h

# extensions OPTION... prints the reserved words and the pragmas, those of unused macros included.
extensions() {
    "${unknown[@]}" -nostdinc -Iempty -E -dD "$@" >expanded || return
    awk '/^# [0-9]/ { own = $3 !~ /^"</; next } own' expanded |
        { grep -oE '\b(__\w+|_[A-Z]\w*|asm|typeof)\b|^#pragma.*' || true; } | sort -u |
        sed -E '/^(__VA_ARGS__|_Alignof)$/d'
}

for language in c,c11 c++,c++20; do
    options=(-x"${language%,*}" -std="${language#*,}")
    "${unknown[@]}" "${options[@]}" -fsyntax-only headers.c kith/*.c
    found=$(extensions "${options[@]}" headers.c kith/*.c)
    [ -z "$found" ] || { echo "with no fallback, as ${language#*,}: $found" && exit 1; }
done
printf '#include <kith/schema.h>\n__attribute__((cold)) void decoy(void);\n' >decoy.c
[ "$(extensions decoy.c)" = __attribute__ ]

# The puppet uses private headers, which are for gcc and clang alone.
clang -std=c11 -ffp-contract=off -I"$source"/{include,src} -I"$build/include" \
    -c "$source/tests/determinism/puppet.c"
"${unknown[@]}" -std=c11 "$source"/tests/determinism/{swarm,playground}.c puppet.o kith/swarm.kith.c \
    -o swarm -L"$build/lib" -Wl,-rpath,"$build/lib" -lkith_{physics,scene,data,core} -lm
[ "$(./swarm)" = "$("$build/tests/bin/swarm")" ]
