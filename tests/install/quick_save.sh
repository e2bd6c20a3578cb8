#!/usr/bin/env bash
# Starts a game in a window, presses F5 until FILE is there, and leaves by Escape. It needs an X server.
# usage: quick_save.sh FILE COMMAND...
set -euo pipefail
[ ! -e "$1" ]
"${@:2}" &
game=$!
trap 'kill "$game" 2>/dev/null || true' EXIT

press() {
    [ "$SECONDS" -lt 200 ] || { echo "the game does not answer to $1" >&2 && exit 1; }
    xdotool search --onlyvisible --name . windowfocus key "$1" 2>/dev/null || true
    sleep 0.3
}

until [ -f "$1" ]; do kill -0 "$game" && press F5 || exit 1; done
while kill -0 "$game" 2>/dev/null; do press Escape; done
wait "$game"
