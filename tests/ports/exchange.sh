#!/usr/bin/env bash
# Runs kith.exe under Wine, and passes saves and replays between it and the native program.
# usage: exchange.sh KITH KITH_EXE
set -euo pipefail
here=$(realpath "$(dirname "$0")") kith=$(realpath "$1") exe=$(realpath "$2")
# shellcheck source=tests/ports/wine.sh
. "$here/wine.sh"
cd "$work"
cp -r "$here/../levels" "niveaux été 森"
run=(run "niveaux été 森/arena.yaml" --headless)

expect() {
    local result
    result=$("${@:2}" | tail -n 1)
    [ "$result" = "$whole" ] || { echo "$1: \"$result\" is not \"$whole\"" >&2 && exit 1; }
    echo "$1: $result"
}

whole=$("$kith" "${run[@]}" --steps 200 --record linux.replay | tail -n 1)
expect "a run on Windows" on_windows "$exe" "${run[@]}" --steps 200 --workers 2 --record "fenêtre.replay"
expect "Linux's replay on Windows" on_windows "$exe" run 'niveaux été 森\arena.yaml' --headless --replay linux.replay
expect "Windows's replay on Linux" "$kith" "${run[@]}" --replay "fenêtre.replay"
for save in "moitié.json" "moitié.sav"; do
    "$kith" "${run[@]}" --steps 50 --save "$save" >/dev/null
    on_windows "$exe" "${run[@]}" --steps 50 --load "$save" --save "$save" >/dev/null
    expect "$save from Linux, saved over on Windows, on Linux" "$kith" "${run[@]}" --steps 100 --load "$save"
done
