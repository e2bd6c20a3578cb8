#!/usr/bin/env bash
# Follows the tutorial with the `kith` on the PATH. Its `sh` blocks are run; a block whose first line
# is a comment "Add to FILE" is appended to that file, and one with "Add to FUNCTION, in FILE" to that
# function; each line of a `text` block must begin a line
# that the commands before it printed.
# usage: tutorial.sh PAGE
set -euo pipefail
log=$PWD/tutorial.log
checked=0
CHECKOUT=$(cd "$(dirname "$1")/.." && pwd)
export CHECKOUT

take_block() {
    local line
    if [[ ${2%%$'\n'*} =~ ^//\ Add\ to\ ([a-z]+),\ in\ ([a-z.]+) ]]; then
        printf '%s}\n' "$2" >block.txt
        sed -i -e "/^static void ${BASH_REMATCH[1]}(/,/^}/{/^}/{r block.txt" -e 'd}}' "${BASH_REMATCH[2]}"
    elif [[ ${2%%$'\n'*} =~ ^(//|#)\ Add\ to\ ([a-z.]+) ]]; then
        printf '%s' "$2" >>"${BASH_REMATCH[2]}"
    elif [ "$1" = sh ]; then
        eval "$2" </dev/null >"$log"
        cat "$log"
    elif [ "$1" = text ]; then
        while IFS= read -r line; do
            cut -c "1-${#line}" "$log" | grep -xF -- "$line" || { echo "not printed: $line" && exit 1; }
            checked=$((checked + 1))
        done <<<"${2%$'\n'}"
    fi
}

open=false
while IFS= read -r page_line; do
    if [[ $page_line != '```'* ]]; then
        block+=$page_line$'\n'
    elif $open; then
        take_block "$kind" "$block"
        open=false
    else
        open=true kind=${page_line#'```'} block=
    fi
done <"$1"
[ "$checked" -gt 0 ]
