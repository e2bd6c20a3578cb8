#!/usr/bin/env bash
# Compiles every module for Windows, with Linux's copies of the libraries' headers. Then runs the
# determinism test's program, which is the core and the physics, under Wine and as WebAssembly.
# usage: compare.sh BUILD_FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..") build=$(realpath "$1")
# shellcheck source=tests/ports/wine.sh
. "$source/tests/ports/wine.sh"
cd "$work"
mkdir headers windows wasm
cp -rL /usr/include/{xxhash.h,yaml.h,zstd.h,zstd_errors.h,enet,sodium,sodium.h,nats,epoxy,KHR,AL,cglm,ogg,vorbis} \
    /usr/include/{SDL2,stb,imgui,freetype2}/* headers
printf '#include "SDL_platform.h"\n#define HAVE_%s 1\n' STDINT_H STDIO_H STDARG_H STRING_H >headers/SDL_config.h

generated=$build/tests/determinism/kith_generated/swarm
flags=(-O1 -ffp-contract=off -D_XOPEN_SOURCE=700 -DWITH_PHYSICS=1 -DWITH_NET=1 -DYAML_DECLARE_STATIC -isystem "$work/headers"
    -I"$source/include" -I"$source/src" -I"$build/include" -I"$generated")
mapfile -t program < <(find "$source"/src/{core,data,scene,physics} "$source/tests/determinism" "$generated" \
    "$build/include/kith" -name '*.c' -not -path '*/os/*/*' -not -name 'arcade.*')
mapfile -t others < <(find "$source"/src/{arcade,net,cluster,app,host,schema,cli} -name '*.c')

# compile FOLDER COMMAND... takes the names of the sources from its input.
compile() {
    # shellcheck disable=SC2016 # they are the inner shell's
    xargs -d '\n' -P "$(nproc)" -I{} bash -c '"${@:2}" -c "$1" -o "$0/$(cksum <<<"$1" | cut -d" " -f1).o"' "$1" {} "${@:2}"
}

expect() {
    local result
    result=$("${@:2}")
    echo "$1: $result"
    [ "$result" = "$native" ]
}

native=$("$build/tests/bin/swarm")
echo "native: $native"

mingw=(x86_64-w64-mingw32-gcc-posix "${flags[@]}" -Wall -Wextra -Wno-format -Wno-maybe-uninitialized -Werror)
printf '%s\n' "${others[@]}" | compile windows "${mingw[@]}" -std=c11 -fsyntax-only
"${mingw[@]}" -std=c++20 -fsyntax-only "$source/src/app/editor/ui.cpp"
printf '%s\n' "${program[@]}" "$source"/src/core/os/windows/*.c | compile windows "${mingw[@]}" -std=c11
# It reads no file, so it never calls libyaml or zstd.
mapfile -t unused < <(x86_64-w64-mingw32-nm -u windows/*.o | grep -oE '\b(yaml|ZSTD)_\w+' | sort -u | sed 's/.*/-Wl,--defsym,&=abort/')
"${mingw[@]}" windows/*.o "${unused[@]}" -static -pthread -o swarm.exe
expect "Wine, 4 workers" on_windows swarm.exe 4

printf '%s\n' "${program[@]}" "$source"/src/core/os/posix/*.c | compile wasm emcc "${flags[@]}" -std=c11
emcc wasm/*.o -s SINGLE_FILE=1 -s ALLOW_MEMORY_GROWTH=1 -s ERROR_ON_UNDEFINED_SYMBOLS=0 -s WARN_ON_UNDEFINED_SYMBOLS=0 -o swarm.js
expect WebAssembly node swarm.js
