# shellcheck shell=bash
# Gives `work`, a folder that goes when the script ends, and a Wine of its own inside it.
work=$(mktemp -d)
export HOME=$work WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe='
trap '[ ! -d "$WINEPREFIX" ] || { wineserver -k || true; wineserver -w; }; rm -rf "$work"' EXIT

# Windows ends its lines with CR and LF.
on_windows() {
    wine "$@" | tr -d '\r'
}
