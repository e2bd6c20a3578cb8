#!/usr/bin/env bash
# Fails if a public symbol, signature or name has gone, or if a new one is not yet on record.
# --accept records the new ones. Nothing ever takes one off.
# usage: api.sh SOURCE_FOLDER BUILD_FOLDER [--accept]
set -euo pipefail
export LC_ALL=C
source=$1 build=$2 accept=${3:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failed=0

# compare RECORD, with today's lines on standard input
compare() {
    sort -u >"$work/today"
    [ "$accept" != --accept ] || sort -u -o "$1" "$1" "$work/today"
    comm -23 "$1" "$work/today" | sed "s|^|$1: gone: |" >"$work/changes"
    comm -13 "$1" "$work/today" | sed "s|^|$1: new, so run this with --accept: |" >>"$work/changes"
    cat "$work/changes"
    [ ! -s "$work/changes" ] || failed=1
}

for header in "$source"/include/kith/*.h "$build"/include/kith/*.h; do
    echo "#include <kith/${header##*/}>"
done >"$work/all.c"
compile=(gcc -std=c11 -I"$source/include" -I"$build/include" "$work/all.c")

# Leaves out include guards and the workings of generated code.
names() {
    grep -oE '\b(kith|KITH)_\w+' | sort -u |
        grep -vE '^(KITH_(GENERATED|HAS|BATCH)_|kith_gen_)|_(H|avx2|ARGUMENTS|MEMBERS|PARAMETERS)$'
}

names_in_files() {
    "${compile[@]}" -E -dD | awk -v files="$1" '/^# [0-9]/ { taken = $3 ~ files; next } taken' | names
}

# Every name that is declared or defined outside kith/detail, and every prototype.
names_in_files '/include/kith/[^/]*$' >"$work/mentioned"
names_in_files /kith/detail/ >"$work/in_detail"
grep -hv '^ *//' "$source"/include/kith/*.h | names >"$work/written"
comm -23 "$work/in_detail" "$work/written" | comm -23 "$work/mentioned" - >"$work/names"
"${compile[@]}" -fsyntax-only -aux-info "$work/prototypes"
sed -nE 's|^/\* .*include/kith/[^/]*:NC \*/ extern ||p' "$work/prototypes" |
    grep -F '(' >"$work/signatures"

for exports in "$source"/src/*/exports.txt; do
    library=$build/lib/libkith_$(basename "${exports%/*}").so
    compare "$exports" < <(nm -D --defined-only --without-symbol-versions -j "$library" | sort |
        comm -12 - "$work/names")
done
# Two modules that define one symbol cannot be linked into one program.
for exports in "$source"/src/*/exports.txt; do
    nm -g --defined-only -j "$build/lib/libkith_$(basename "${exports%/*}").a"
done | grep '^kith_' | sort | uniq -d | sed 's/^/defined twice: /' | grep . && failed=1
sort "$source"/src/*/exports.txt | comm -23 "$work/names" - >"$work/other_names"
compare "$source/tests/compatibility/declarations.txt" < <(cat "$work/signatures" "$work/other_names")
exit $failed
