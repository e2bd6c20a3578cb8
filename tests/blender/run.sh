#!/usr/bin/env bash
# Installs the built add-on into a Blender that has no settings of the user's, and tests it there.
# usage: run.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BLENDER_USER_SCRIPTS=$work/scripts BLENDER_USER_CONFIG=$work/config
mkdir "$BLENDER_USER_SCRIPTS" "$BLENDER_USER_CONFIG"
# Blender tells of each export on standard output; the tests report on standard error.
blender --background --factory-startup -noaudio --python-exit-code 1 \
    --python "$(dirname "$0")/addon_test.py" -- "$build" >"$work/log" || {
    tail -n 40 "$work/log"
    exit 1
}
