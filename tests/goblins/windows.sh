#!/usr/bin/env bash
# Two real windows on one server, by real keys and clicks, judged by the server's log and files.
# usage: windows.sh GOBLINS
set -euo pipefail
work=$(mktemp -d)
play=(env ALSOFT_DRIVERS=null "$1" play --data "$work" --width 640 --height 360)
players=()
trap 'kill "${players[@]}" 2>/dev/null || true; rm -rf "$work"' EXIT

# enter NAME X: the first starts a server and administers it, and the second finds that one.
enter() {
    "${play[@]}" --name "$1" >>"$work/log" &
    players+=($!)
    window=$(xdotool search --sync --name "Goblins: $1")
    xdotool windowmove "$window" "$2" 0 windowfocus --sync "$window"
    until grep -q "$1 joined" "$work/log"; do sleep 0.2; done
}

# edit KIND COMMAND...: repeats an xdotool command until the server has logged that edit.
edit() {
    until grep -q "Ada edited the zone: $1" "$work/log"; do xdotool "${@:2}" sleep 1; done
}

enter Ada 0
first=$window
enter Bo 640
grep -q 'Ada joined as pl_.*, an administrator' "$work/log"
grep -q 'Bo joined as pl_[0-9a-z]*, with key' "$work/log"
cp "$work/zone.json" "$work/before.json"

# The editor's second button is the tree.
xdotool windowfocus --sync "$first" sleep 1 key Tab sleep 1
edit place mousemove 45 57 sleep 0.3 click 1 sleep 1 mousemove 400 150 sleep 0.3 click 1
[ "$(grep -c '"tree"' "$work/zone.json")" -gt "$(grep -c '"tree"' "$work/before.json")" ]
edit undo key z
edit redo key y

xdotool windowfocus --sync "$window" key Escape
wait "${players[1]}"
until grep -q 'Bo left: the player left' "$work/log"; do sleep 0.2; done
xdotool windowfocus --sync "$first"

# Escape closes the editor, and then only asks the host.
xdotool key Escape sleep 0.5 key Escape sleep 1
if grep -q 'Ada left' "$work/log"; then exit 1; fi
until xdotool key y sleep 0.5 && grep -q 'Ada left' "$work/log"; do xdotool key Escape sleep 0.5; done
wait "${players[0]}"
