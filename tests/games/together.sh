#!/usr/bin/env bash
# Plays a game in two real windows, by real keys in the guest's, and judges by the state they end in.
# usage: together.sh GAME TITLE KEY PATTERN
set -euo pipefail
game=$1 title=$2 key=$3 pattern=$4
work=$(mktemp -d)
cd "$work"
export ALSOFT_DRIVERS=null
play=("$game" --size 320x240 --steps 240)
"${play[@]}" --host 0 --save host.json >host.txt &
host=$!
guest=$host
trap 'kill "$host" "$guest" 2>/dev/null || true; kill -CONT "$host" 2>/dev/null || true; rm -rf "$work"' EXIT
until invitation=$(sed -n '1s/^invitation: //p' host.txt) && [ -n "$invitation" ]; do
    kill -0 "$host"
    sleep 0.1
done
# The match takes four seconds, so it must not start until the key is down.
xdotool search --sync --all --pid "$host" --name "$title" >/dev/null
kill -STOP "$host"
"${play[@]}" --join "$invitation" --record guest.replay >guest.txt &
guest=$!
xdotool search --sync --all --pid "$guest" --name "$title" windowfocus --sync
xdotool keydown "$key"
kill -CONT "$host"
wait "$guest"
wait "$host"
xdotool keyup "$key"
[ "$(tail -1 host.txt)" = "$(tail -1 guest.txt)" ]
[ "$("$game" --headless --replay guest.replay | tail -1)" = "$(tail -1 host.txt)" ]
tr -d ' \n' <host.json | grep -qE "$pattern"
