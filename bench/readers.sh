#!/usr/bin/env bash
# Gives each reader a large file and one ten times as large, and prints a table of the processor time
# and the peak memory, each less that of the same command on a file of one item.
# usage: readers.sh PROGRAM_FOLDER
set -euo pipefail
# shellcheck source=tests/limits/write.sh
. "$(dirname "$0")/../tests/limits/write.sh"
bin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Each of these makes its file with $1 items, and sets the command that reads it.
yaml_level() {
    write level.yaml 'name: x\ndefinitions: [{type: T, behaviors: [Motion]}]\nplace:\n' "$1" \
        '  - {entity: T, config: {velocity: [@, 0, 1]}}\n' ''
    reads=("$bin/kith" check level.yaml)
}

definitions() {
    write classes.yaml '' "$1" '- {type: T@, behaviors: [Motion, Named], defaultState: {displayName: t@}}\n' ''
    reads=("$bin/kith" check classes.yaml)
}

schema() {
    write game.kith '' "$1" 'behavior B@ { a: i32 = 0; b: f32 = 1; on update }\nentity E@ = B@, Motion\n' ''
    reads=("$bin/kith" check game.kith)
}

gltf() {
    write scene.gltf '{"asset": {"version": "2.0"}, "nodes": [' "$1" \
        '{"name": "n@", "translation": [@, 0, 0], "extras": {"spawn": "s"}},' '{}]}'
    reads=("$bin/kith" check scene.gltf)
}

# save FILE ITEMS
save() {
    yaml_level "$2"
    "$bin/kith" run level.yaml --headless --steps 1 --save "$1" >/dev/null
    yaml_level 1
    reads=("$bin/kith" run level.yaml --headless --steps 0 --load "$1")
}
json_save() { save save.json "$1"; }
binary_save() { save save.sav "$1"; }

replay() {
    yaml_level 1
    "$bin/kith" run level.yaml --headless --steps "$1" --record run.replay >/dev/null
    reads=("$bin/kith" check run.replay)
}

# The server reads its zone, and idles until it is stopped.
zone() {
    write zone.json '[' "$1" '{"id":"r@","prefab":"rock","x":1,"z":1,"yaw":0,"scale":1},' \
        '{"id":"r","prefab":"rock","x":1,"z":1,"yaw":0,"scale":1}]'
    reads=(timeout --preserve-status 2 "$bin/goblins-server" --data data --zone zone.json --port 0)
}

# measure READER ITEMS: prints the least milliseconds and kilobytes of three runs.
measure() {
    local TIMEFORMAT='%3U %3S'
    "$1" "$2"
    for _ in 1 2 3; do
        { time env time -f %M -o peak "${reads[@]}" >output 2>&1; } 2>spent || { cat output >&2 && exit 1; }
        paste spent peak
    done | awk 'NR == 1 || $1 + $2 < time { time = $1 + $2 } NR == 1 || $3 < peak { peak = $3 }
        END { print time * 1000, peak }'
}

# compare READER ITEMS
compare() {
    { measure "$1" 1 && measure "$1" "$2" && measure "$1" $(($2 * 10)); } | paste -s |
        awk -v reader="${1/_/ }" -v items="$2" '{
            printf "| %s | %d | %.0f ms, %.1f MB | %.0f ms, %.1f MB | %.1f | %.1f |\n", reader, items,
                $3 - $1, ($4 - $2) / 1024, $5 - $1, ($6 - $2) / 1024,
                ($5 - $1) / ($3 - $1), ($6 - $2) / ($4 - $2) }'
}

echo '| Reader | Items | Cost | With ten times as many | Time grows | Memory grows |'
echo '|---|---|---|---|---|---|'
compare yaml_level 20000
compare definitions 1500
compare schema 200
compare gltf 20000
compare json_save 20000
compare binary_save 20000
compare replay 500000
compare zone 4000
