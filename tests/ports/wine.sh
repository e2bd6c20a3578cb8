# shellcheck shell=bash
# Gives `work`, a folder that goes when the script ends, and a Wine of its own inside it.
work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver -k || true; wineserver -w; rm -rf "$work"' EXIT

# Windows ends its lines with CR and LF.
on_windows() {
    wine "$@" | tr -d '\r'
}
