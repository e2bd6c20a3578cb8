#!/usr/bin/env bash
# Builds every module for Windows, against stand-ins for the libraries. Then runs the determinism
# test's program, which is the core and the physics, under Wine and as WebAssembly.
# usage: compare.sh NATIVE_BUILD_FOLDER FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..") native=$(realpath "$1") folder=$(realpath -m "$2")
# shellcheck source=tests/ports/wine.sh
. "$source/tests/ports/wine.sh"
# shellcheck source=tools/windows/prefix.sh
. "$source/tools/windows/prefix.sh"
unset DISPLAY WAYLAND_DISPLAY

# The libraries' headers are Linux's copies, and each name that Linux's libraries define aborts.
# So no source package is needed, and a function that only Linux has still fails to link.
make_stand_ins() {
    local packages=(libxxhash yaml-0.1 libzstd libenet libsodium libnats sdl2 epoxy stb cglm freetype2
        openal vorbisfile imgui) package libraries
    libraries=/usr/lib/$(gcc -print-multiarch)
    cp -rLp /usr/include/{xxhash.h,yaml.h,zstd{,_errors}.h,enet,sodium{,.h},nats,epoxy,KHR,AL,cglm,ogg,vorbis} \
        /usr/include/{SDL2,stb,imgui,freetype2}/* "$prefix/include"
    printf '#include "SDL_platform.h"\n#define HAVE_%s 1\n' {STDINT,STDIO,STDARG,STRING}_H \
        >"$prefix/include/SDL_config.h"
    {
        nm -Dj --defined-only --without-symbol-versions \
            "$libraries"/lib{yaml,zstd,enet,sodium,nats,SDL2,epoxy,stb,freetype,openal,vorbisfile}.so
        # A C++ name spells size_t as m on Linux, and as y on Windows.
        nm "$libraries/libimgui.a" | sed -nE 's/.* [TBD] //; T; p; s/([cvE])m/\1y/p'
    } | grep -xE '(_ZN|[a-zA-Z])\w+' | sort -u | sed 's/.*/.globl &\n&:/; $a jmp abort' |
        x86_64-w64-mingw32-as -o "$work/stand_ins.o"
    x86_64-w64-mingw32-ar rcs "$prefix/lib/libstand_ins.a" "$work/stand_ins.o"
    for package in "${packages[@]}"; do
        describe "$package" "-lstand_ins -lws2_32" "" "$(echo -D{YAML_DECLARE,AL_LIBTYPE,SODIUM,NATS}_STATIC)"
    done
}

# Starting emcc costs more than compiling a file, so it takes a folder at a time.
build_webassembly() {
    local generated=$native/tests/determinism/kith_generated/swarm
    # shellcheck disable=SC2016 # they are the inner shell's
    printf '%s\0' "$source"/src/{core,scene,physics}/*/ "$source"/src/{scene,physics,core/os/posix} \
        "$source/tests/determinism" "$generated" "$native/include/kith" | grep -zv '/gltf/$' |
        xargs -0 -P "$(nproc)" -I{} bash -ec 'cd "$(mktemp -d -p "$0")" && emcc -c "${@:2}" "$1"/*.c' "$work" {} \
            -std=c11 -O1 -ffp-contract=off -D_XOPEN_SOURCE=700 -I"$source/include" -I"$source/src" \
            -I"$native/include" -I"$generated" -I"$prefix/include"
    # It reads no file, so what the scene wants of kith::data is left unresolved.
    emcc "$work"/*/*.o -o "$work/swarm.js" -s SINGLE_FILE=1 -s ALLOW_MEMORY_GROWTH=1 \
        -s ERROR_ON_UNDEFINED_SYMBOLS=0 -s WARN_ON_UNDEFINED_SYMBOLS=0
}

expect() {
    local result
    result=$("${@:2}")
    echo "$1: $result"
    [ "$result" = "$expected" ]
}

begin_prefix "$native" "$folder/prefix"
[ -f "$prefix/lib/pkgconfig/imgui.pc" ] || make_stand_ins
# Unoptimised code is quick to build, and calls the C library where optimised code has an instruction.
cross_build "$source" "$folder" -DKITH_{WERROR,PHYSICS,NET,CLUSTER,APP,SOUND,EDITOR}=ON -DKITH_INSTALL=OFF \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_{C,CXX}_FLAGS_DEBUG=-O0
build_webassembly

expected=$("$native/tests/bin/swarm")
echo "native: $expected"
expect "Wine, 4 workers" on_windows "$folder/tests/bin/swarm.exe" 4
expect WebAssembly node "$work/swarm.js"
