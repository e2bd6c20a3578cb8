#!/usr/bin/env bash
# Edits a game under `kith run --watch`, as its author would.
# usage: watch.sh KITH LIBRARY NEXT_LIBRARY
set -euo pipefail
kith=$1
work=$(mktemp -d)
cd "$work"
cp "$2" libgame.so
level() {
    echo "{name: a, definitions: [{type: Clock, behaviors: [Counter]}], place: [$1]}" >next.yaml
    mv next.yaml level.yaml
}
level '{entity: Clock}'
"$kith" run level.yaml --game libgame.so --watch --headless --save end.json >out.txt 2>err.txt &
game=$!
trap 'kill "$game" 2>/dev/null || true; cat err.txt; rm -rf "$work"' EXIT

# until_said LINE COMMAND...: an edit that came before the game had read its files is made again.
until_said() {
    until grep -qx "$1" err.txt; do
        kill -0 "$game"
        "${@:2}"
        sleep 0.4
    done
}

until_said 'reloaded level.yaml' touch level.yaml
until_said 'level.yaml:.*unknown entity "Clok".*' level '{entity: Clok}'
level '{entity: Clock}, {entity: Clock}'
until_said 'reloaded libgame.so' cp "$3" libgame.so
kill -TERM "$game"
status=0
wait "$game" || status=$?
[ "$status" = 143 ]
grep -q '^step [0-9]* entities 2 ' out.txt
grep -q '"bonus": 1000' end.json
[ "$(echo libgame*)" = libgame.so ]
