#!/usr/bin/env bash
# Builds the examples in the manual's pages. A page's `kith` blocks are one schema, and its `c` blocks
# one file that has every header. A `yaml` block whose first line is "# NAME.yaml" is written to that
# file, and must pass `kith check`, with the page's code as its game, and draw no warning.
# usage: snippets.sh COMPILER KITH GENERATED_HEADERS PAGE...
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
compiler=$1 kith=$2 generated=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
flags=(-std=c11 -Wall -Werror -Wno-unused-function -I. -I"$source/include" -I"$generated")

split_page() {
    awk -v page="$1" '
        /^```/ {
            kind = inside ? "" : substr($0, 4)
            inside = !inside
            file = kind == "kith" ? "game.kith" : kind == "c" ? "blocks.c" : ""
            if (kind == "c") printf "#line %d \"%s\"\n", NR + 1, page >file
            first = NR + 1
            next
        }
        kind == "yaml" && NR == first && /^# [a-z_]+\.yaml$/ { file = $2 }
        file { print >file }' "$1"
}

write_game() {
    printf '#include <%s>\n' stdio.h stdlib.h string.h
    (cd "$source/include" && printf '#include <%s>\n' kith/*.h)
    [ ! -f game.kith ] || echo '#include "game.kith.h"'
    [ ! -f blocks.c ] || echo '#include "blocks.c"'
}

check_files() {
    local game=()
    if [ -f game.kith ]; then
        cat >>game.c <<'END'
KITH_GAME(sim, report) { return kith_register_schema(kith_sim_registry(sim), &game_schema, report); }
END
        "$compiler" "${flags[@]}" -shared -fPIC game.c game.kith.c -o game.so
        game=(--game ./game.so)
    fi
    cp "$source"/{tests/levels/arena.glb,games/arena/assets/hero.glb} .
    "$kith" check "${game[@]}" "$@" 2>&1 | tee problems
    ! grep -q warning problems
}

shopt -s nullglob
for page in "$@"; do
    echo "$page"
    mkdir "$work/${page##*/}"
    cd "$work/${page##*/}"
    split_page "$page"
    write_game >game.c
    [ ! -f game.kith ] || "$kith" gen game.kith -o .
    [ ! -f blocks.c ] || "$compiler" "${flags[@]}" -fsyntax-only game.c
    files=(*.yaml)
    [ ${#files[@]} = 0 ] || check_files "${files[@]}"
done
