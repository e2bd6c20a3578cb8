#!/usr/bin/env bash
# The check of the layers refuses each kind of wrong include, and takes a right one.
# usage: refused.sh SOURCE_FOLDER
set -euo pipefail
rules=$1/cmake/KithLayers.cmake
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# check FILE HEADER
check() {
    rm -rf "$work/src"
    mkdir -p "$work/src/${1%/*}"
    echo "#include $2" >"$work/src/$1"
    cmake -DSOURCE="$work/src" -P "$rules" 2>&1 | tr -s '\n ' ' '
}

# refuses FILE HEADER REASON
refuses() {
    local said
    if said=$(check "$1" "$2") || [[ $said != *"$3"* ]]; then
        echo "$1 including $2 was not refused for \"$3\": $said"
        exit 1
    fi
}

check scene/graph/a.c '"core/sim/plugin.h"'
refuses core/storage/a.c '"core/sim/sim.h"' 'later layer'
refuses scene/graph/a.c '"core/storage/store.h"' 'private to the core'
refuses data/save/a.c '"scene/graph/scene.h"' 'may not use'
refuses cli/a.c '<unistd.h>' 'core/os/'
refuses core/stray/a.c '<stdio.h>' 'does not list'
