#!/usr/bin/env bash
# Checks that each relative link of the manual leads to a file and a heading, and that each name with
# Kith's prefix is in a public header, generated code or the CMake files.
# usage: links.sh GENERATED_HEADERS PAGE...
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
generated=$1
shift
status=0

# The page without its code blocks.
prose() { awk '/^```/ { inside = !inside; next } !inside' "$1"; }

# As GitHub makes them.
anchors() { prose "$1" | sed -nE 's/^#+ //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

complain() {
    echo "$1"
    status=1
}

check_links() {
    local link target
    while read -r link; do
        target=${link%%#*}
        if [ -z "$target" ]; then target=$1; else target=$(dirname "$1")/$target; fi
        if [ ! -e "$target" ]; then
            complain "$1: no such file: $link"
        elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$target"); then
            complain "$1: no such heading: $link"
        fi
    done < <(prose "$1" | grep -oE '\]\([^):]+\)' | sed -E 's/^..|.$//g')
}

# The build makes an option for each module, and the schema compiler a few macros.
known=$({
    grep -rhoE '(kith|KITH)_[A-Za-z0-9_]+' "$generated" \
        "$source"/{include,cmake,CMakeLists.txt,dev,bench,games/starter,src/schema/emit}
    cd "$source/src" && printf 'KITH_%s\n' * | tr '[:lower:]' '[:upper:]'
} | sort -u)

# A name that ends in `_` stands for all that start with it.
check_names() {
    local name
    while read -r name; do
        [[ $name == *_ ]] && grep -q "^$name" <<<"$known" && continue
        complain "$1: no such name: $name"
    done < <(grep -owE '(kith|KITH)_[A-Za-z0-9_]+' "$1" | sort -u | comm -23 - <(echo "$known"))
}

for page in "$@"; do
    check_links "$page"
    # That page names private functions too.
    [[ $page == */architecture.md ]] || check_names "$page"
done
exit $status
