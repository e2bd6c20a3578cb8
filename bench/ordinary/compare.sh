#!/usr/bin/env bash
# Times the ordinary game beside the same source built against release 0.1, which it builds from the
# repository's history unless KITH_BASELINE names a prefix where that release is installed.
# usage: compare.sh BUILD_FOLDER
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
bin=$1/bin
work=$1/baseline
prefix=${KITH_BASELINE:-$work/prefix}
mkdir -p "$work/source"

if [ ! -x "$prefix/bin/kith" ]; then
    echo "Building release 0.1 to compare with" >&2
    git -C "$here/../.." archive 6b4ebde | tar -x -C "$work/source"
    cmake -S "$work/source" -B "$work/build" -G Ninja -DKITH_DEVELOPMENT=OFF \
        -DCMAKE_INSTALL_LIBDIR=lib --log-level=WARNING >/dev/null
    cmake --build "$work/build" >/dev/null
    cmake --install "$work/build" --prefix "$prefix" >/dev/null
fi
"$prefix/bin/kith" gen "$here/ordinary.kith" -o "$work"
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs --static kith-scene |
    sed -E 's/-l(kith_[a-z]+)/-l:lib\1.a/g')
cc -O3 -I"$here/.." -I"$work" "$here"/*.c "$here/../measure.c" "$work/ordinary.kith.c" \
    "${flags[@]}" -o "$work/kith-ordinary"

# The sides take turns, and each one's best time counts.
for _ in 1 2 3; do
    "$work/kith-ordinary" | sed 's/^/old /'
    "$bin/kith-ordinary" | sed 's/^/new /'
    "$bin/kith-ordinary-tuned" frame | sed 's/^session_frame/new tuned_frame/'
done | awk '
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    END {
        best["old", "tuned_frame"] = best["old", "session_frame"]
        count = split("session_frame 4 tuned_frame 7 json_load 10 json_save 2.5 attach_detach 5 " \
            "still_rollback 30 still_tag 30 still_attach 30 node_batch 6 node_matrices 1.8", cases)
        printf "\nan ordinary game; microseconds\n%-15s %10s %10s %14s  target\n",
            "case", "now", "0.1", "times as fast"
        for (i = 1; i < count; i += 2) {
            now = best["new", cases[i]]
            old = best["old", cases[i]]
            printf "%-15s %10.1f %10.1f %14.1f  %s %s\n", cases[i], now, old, old / now,
                cases[i + 1], (old >= cases[i + 1] * now ? "met" : "MISSED")
        }
    }'
echo "entities that a default session rolls back 8 steps in 1/60 s:" \
    "$("$bin/kith-ordinary" most), and $("$bin/kith-ordinary-tuned" most) tuned"
