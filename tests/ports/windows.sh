#!/usr/bin/env bash
# Uses what tools/windows/build.sh made, under Wine, and holds it to the native programs. It needs
# an X server. Screenshots are left in WINDOWS_FOLDER.
# usage: windows.sh NATIVE_BUILD_FOLDER WINDOWS_FOLDER
set -Eeuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
here=$(realpath "$(dirname "$0")") native=$(realpath "$1") windows=$(realpath "$2")
kith=$native/bin/kith exe=$windows/bin/kith.exe
# shellcheck source=tests/ports/wine.sh
. "$here/wine.sh"
mkdir "$work/chez Zoé 森"
cd "$work/chez Zoé 森"

# last COMMAND...: the line that gives the step and the hash.
last() {
    "$@" | grep '^step ' | tail -n 1
}

expect() {
    local result
    result=$(last "${@:2}")
    [ "$result" = "$expected" ] || { echo "$1: \"$result\" is not \"$expected\"" >&2 && exit 1; }
    echo "$1: $result"
}

exchange_files() {
    cp -r "$here/../levels" "niveaux été 森"
    local save run=(run "niveaux été 森/arena.yaml" --headless)
    expected=$(last "$kith" "${run[@]}" --steps 200 --record linux.replay)
    expect "a run on Windows" on_windows "$exe" "${run[@]}" --steps 200 --workers 2 --record "fenêtre.replay"
    expect "Linux's replay on Windows" on_windows "$exe" run 'niveaux été 森\arena.yaml' --headless --replay linux.replay
    expect "Windows's replay on Linux" "$kith" "${run[@]}" --replay "fenêtre.replay"
    for save in "moitié.json" "moitié.sav"; do
        "$kith" "${run[@]}" --steps 50 --save "$save" >/dev/null
        on_windows "$exe" "${run[@]}" --steps 50 --load "$save" --save "$save" >/dev/null
        expect "$save from Linux, saved over on Windows, on Linux" "$kith" "${run[@]}" --steps 100 --load "$save"
    done
}

play_arena() {
    cmake -E tar xf "$windows/arena.zip"
    local renderer picture
    expected=$(last "$native/bin/arena" --headless --steps 150)
    for renderer in raster raytrace; do
        picture=$windows/arena-$renderer.png
        rm -f "$picture"
        expect "arena, $renderer" on_windows arena/arena.exe --headless --steps 150 --size 640x360 \
            --renderer "$renderer" --screenshot "$picture" 2>said
        # A picture of one colour packs far smaller, and a fallback to the other renderer warns.
        [ "$(stat -c %s "$picture")" -gt 25000 ]
        if grep . said; then false; fi
    done
}

ship_new_game() {
    on_windows "$exe" new "mon jeu été" >/dev/null
    cmake -S "mon jeu été" -B built -G Ninja --toolchain "$windows/prefix/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE=Release >/dev/null
    ninja -C built all package >/dev/null
    expected=$(last "$native/tests/bin/starter" --headless --steps 100)
    expect "a new game's DLL" on_windows "$exe" run "mon jeu été/level.yaml" --game built/libgame.dll \
        --headless --steps 100

    cmake -E tar xf built/game.zip
    rm -r built "mon jeu été"
    expect "a new game's archive" on_windows game/play.exe --headless --steps 100
    if x86_64-w64-mingw32-objdump -p game/play.exe | grep -iE 'DLL Name: (lib|SDL|kith)'; then false; fi
    if grep -F imgui.ini game/play.exe; then false; fi
    test -s game/licences/kith.txt -a -s game/licences/sdl2.txt -a -s game/licences/mingw-w64.txt

    local save
    save=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Roaming/"mon jeu été"/quick.sav
    "$here/../install/quick_save.sh" "$save" wine game/play.exe --size 320x200
    echo "saved from its window, on Linux: $(last "$native/tests/bin/starter" --headless --steps 0 --load "$save")" |
        grep step
}

exchange_files
play_arena
ship_new_game
