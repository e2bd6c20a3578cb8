#!/usr/bin/env bash
# Passes each limit that the manual states for files. With 2 GB of address space and 20 s of
# processor time, `kith check` must refuse the file and name the limit.
# usage: limits.sh KITH
set -euo pipefail
# shellcheck source=tests/limits/write.sh
. "$(dirname "$0")/write.sh"
kith=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
failed=0

# refused MESSAGE FILE
refused() {
    local status=0
    (ulimit -v 2000000 -t 20 && exec "$kith" check "$2") >/dev/null 2>errors || status=$?
    if [ $status != 1 ] || ! grep -qF -- "$1" errors; then
        echo "$2: wanted status 1 and \"$1\", got $status and: $(head -c 300 errors)"
        failed=1
    fi
    rm "$2"
}

# many FILE BEFORE COUNT PIECE AFTER MESSAGE
many() {
    write "${@:1:5}"
    refused "$6" "$1"
}

# large FILE SIZE MESSAGE
large() {
    truncate -s "$2" "$1"
    refused "$3" "$1"
}

large large.yaml 65M 'limit of 64 MiB'
large large.json 1025M 'limit of 1024 MiB'
large large.sav 1025M 'limit of 1024 MiB'
large large.glb 1025M 'limit of 1024 MiB'
large large.replay 2001M 'limit of 2000 MiB'
large large.kith 5M 'limit of 4 MiB'

many deep.yaml '' 1000000 '[' '' 'limit of 128'
many deep.yaml '' 1000000 '- ' '' 'limit of 128'
many deep.json '' 1000000 '[' '' 'limit of 128'
many deep_aliases.yaml 'a0: &a0 x\n' 200 'a@: &a@ [*a~]\n' '' 'limit of 128'
many values.yaml '[' 10000001 '1,' ']' 'limit of 10000000 keys and values'
many doubling.yaml 'a0: &a0 x\n' 60 'a@: &a@ [*a~, *a~]\n' '' 'limit of 10000000 keys and values'
write keys.txt '' 2000 'k@: 1, ' ''
many merges.yaml "- &a {$(cat keys.txt)}\n" 20000 '- {<<: *a}\n' '' 'limit of 10000000 keys'
many text.yaml "- &a $(printf '%0100000d' 0)x\n" 3000 '- *a\n' '' 'limit of 256 MiB of text'
many tags.yaml '' 100000 '%TAG !t@! x\n' '---\n' 'limit of 100 %TAG'
many values.json '[' 10000001 '1,1,1,1,1,1,1,1,1,1,' '1]' 'limit of 100000000 values'

thing='name: x\ndefinitions: [{type: T, behaviors: []}]\nplace: [{entity: T, '
many state.yaml "${thing}config: {a: " 65 '[' "$(printf ']%.0s' {1..65})}}]" 'limit of 64'
many tags.yaml "${thing}tags: [" 100000 't@,' ']}]' 'limit of 1024'
many behaviors.yaml '{type: T, behaviors: [' 100000 'Named,' ']}' 'limit of 100 behaviors'
many actions.yaml '{type: T, behaviors: [], actions: [' 100000 '{name: a@, type: digital},' ']}' 'limit of 64'
many classes.yaml '' 20001 '- {type: T@, behaviors: []}\n' '' 'limit of 20000 classes'
many grid.yaml 'name: x\narcade: {entities: [{grid: {columns: 100000, rows: 100000}}]}' 0 '' '' 'range 1 to 1000'
write changes.yaml 'migrations:\n- version: 2\n  changes:\n' 10001 '  - {dropField: f@}\n' ''
many migrating.yaml '{name: x, migrations: changes.yaml}' 0 '' '' 'limit of 10000 migrations'
many groups.json '{"format": 1, "entities": [{"id": "a", "name": "Entity2D", "state": {}, "groups": [' \
    100000 '"g@",' '"last"]}]}' 'limit of 1024'

many children.yaml '{type: T, behaviors: [], children: [' 10000 '{entity: T@},' ']}' 'limit of 10000 entities'
many nested.yaml '' 19000 '- {type: T@, behaviors: [], children: [{entity: T~}]}\n' '' 'limit of 100'
many nested.yaml 'name: x\nplace: [{entity: T0}]\ndefinitions:\n' 9000 \
    '- {type: T~, behaviors: [], children: [{entity: T@}]}\n' '- {type: T9000, behaviors: []}' 'limit of 100'
many bases.yaml '' 5000 '- {type: T~, extends: T@}\n' '' 'limit of 1000 bases'
write defaults.txt '' 9000 'f@: 1, ' ''
many heirs.yaml "- {type: T, behaviors: [], defaultState: {$(cat defaults.txt)}}\n" 19000 \
    '- {type: T@, extends: T}\n' '' 'limit of 128 MiB'

gltf='{"asset": {"version": "2.0"}, '
many nodes.gltf "$gltf"'"nodes": [' 1000000 '{},' '{}]}' 'limit of 1000000'
many extras.gltf "$gltf"'"nodes": [{"extras": {' 1024 '"k@": 1,' '"last": 1}}]}' 'limit of 1024'
many zeros.gltf "$gltf"'"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors":
    [{"componentType": 5126, "type": "VEC3", "count": 299999997}]}' 0 '' '' 'limit of'
many joints.gltf "$gltf"'"nodes": [{}], "skins": [{"joints": [' 900000 '0,' '0]}]}' 'limit of 4096'
mesh='"meshes": [{"primitives": [{"attributes": {"POSITION": 0}'
vectors='"accessors": [{"componentType": 5126, "type": "VEC3", "count": 3},
    {"componentType": 5126, "type": "VEC3", "count": 1000000}], '
many targets.gltf "$gltf$vectors$mesh"', "targets": [' 100000 '{},' '{}]}]}]}' 'limit of 1024'
many instances.gltf "$gltf$vectors$mesh"'}]}], "nodes": [{"mesh": 0, "extensions":
    {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}]}' 0 '' '' 'limit of 1000000'

many declarations.kith '' 5001 'event e@ {}\n' '' 'limit of 5000 declarations'
many members.kith 'record R {\n' 1001 'f@: i32\n' '}' 'limit of 1000 items'
many fields.kith 'behavior B {\n' 251 'f@: i32 = 0\n' '}' 'limit of 250 fields'
many bases.kith 'behavior B0 {}\n' 4000 'behavior B@ extends B~ {}\n' '' 'limit of 16'
write closers.txt i32 100000 ']' ' }'
many types.kith 'record R { f: ' 100000 '[' "$(cat closers.txt)" 'more than 16 deep'
many default.kith 'behavior B { f: any = ' 1000000 '[' '' 'limit of'
write fields.txt 'behavior B {\n' 240 'f@: vec3 = [0, 0, 0]\n' '}\n'
many names.kith "$(cat fields.txt)\n" 4000 'entity E@ = B\n' '' 'limit of 500000 generated names'
for i in {1..300}; do echo "import \"$((i + 1)).kith\"" >"$i.kith"; done
refused 'limit of 256 schema files' 1.kith
exit $failed
