#!/usr/bin/env bash
# Plays the arena in a real window, by real keys, and judges by the quick-saves that it makes.
# usage: window.sh ARENA KITH
set -euo pipefail
arena=$1 kith=$2
work=$(mktemp -d)
cd "$work"
ALSOFT_DRIVERS=null "$arena" >out.txt &
game=$!
trap 'kill "$game" 2>/dev/null || true; rm -rf "$work"' EXIT
xdotool search --sync --name "Kith arena" windowfocus --sync

# save NAME: nothing here depends on how fast the machine is.
save() {
    rm -f arena-quick.sav
    until [ -f arena-quick.sav ]; do xdotool key F5 && sleep 0.3; done
    cp arena-quick.sav "$1"
}

# differs A B PATTERN
differs() {
    { "$kith" diff "$1" "$2" || true; } | grep -qE "$3"
}

# load FILE PATTERN: presses F9 until the game differs so from its start.
load() {
    until cp "$1" arena-quick.sav && xdotool key F9 && sleep 0.5 && save loaded.sav &&
        differs start.sav loaded.sav "$2"; do :; done
}

step_of() {
    { "$kith" diff start.sav "$1" || true; } | sed -n 's/^step: .* -> //p'
}

save start.sav
xdotool keydown d keydown j
until save walked.sav && differs start.sav walked.sav 'court-1: facing\.x: 0 -> 1$'; do :; done
xdotool keyup d keyup j
differs start.sav walked.sav 'Shot|ids\.next'

# Holding R goes back to before the walk.
xdotool keydown r
until save rewound.sav && ! differs start.sav rewound.sav 'court-1: facing'; do :; done
xdotool keyup r
[ "$(step_of rewound.sav | grep . || echo 0)" -lt "$(step_of walked.sav)" ]

# F9 brings the walk back.
load walked.sav 'court-1: facing\.x: 0 -> 1$'

# Enter starts again, once the game is lost.
"$arena" --headless --load walked.sav --steps 0 --save lost.json >/dev/null
sed -i '0,/"hp": [0-9]*/s//"hp": 0/' lost.json
load lost.json 'court-1: hp: .* -> 0$'
xdotool key Return
until save restarted.sav && ! differs start.sav restarted.sav 'court-1: (facing|hp: .* -> 0$)'; do :; done
xdotool key Escape
wait "$game"
grep -q '^level court' out.txt
