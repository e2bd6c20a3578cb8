#!/usr/bin/env bash
# Cross-compiles Kith for Windows. FOLDER gets bin/kith.exe, arena.zip, and prefix/, which holds Kith,
# its libraries and the toolchain that a game is built with.
# usage: build.sh NATIVE_BUILD_FOLDER FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..") folder=$(realpath -m "$2")
# shellcheck source=tools/windows/prefix.sh
. "$source/tools/windows/prefix.sh"

begin_prefix "$1" "$folder/prefix"
"$source/tools/windows/libraries.sh" "$folder/sources" "$prefix"
cross_build "$source" "$folder" -DKITH_{WERROR,PHYSICS,APP,EDITOR}=ON -DCMAKE_INSTALL_PREFIX="$prefix"
cmake --install "$folder" >/dev/null

cd "$folder"
rm -rf arena
mkdir arena
x86_64-w64-mingw32-strip bin/arena.exe -o arena/arena.exe
cp -r "$source/games/arena/assets" arena/arena-assets
cp -r "$prefix/share/kith/licences" arena
cmake -E tar cf arena.zip --format=zip arena
