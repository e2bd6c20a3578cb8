#!/usr/bin/env bash
# Builds kith.exe with the modules that need only libyaml and zstd, which it takes from Debian's sources.
# usage: build.sh NATIVE_BUILD_FOLDER FOLDER
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..") native=$(realpath "$1")
mkdir -p "$2"/{sources/lists/partial,libraries/{include,lib/pkgconfig}}
work=$(realpath "$2")
libraries=$work/libraries

# Source lists of its own, so that the system's stay as they are.
apt_get() {
    apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts="$work/sources" \
        -o Dir::State::lists="$work/sources/lists" -o Dir::Cache="$work/sources" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

unpack() {
    apt_get source --download-only "$1=$2"
    mkdir -p "$1"
    tar -xf "$1"_*.orig.tar.?z -C "$1" --strip-components=1
}

# archive PKG_CONFIG_NAME LIBRARY COMPILER_ARGUMENT...
archive() {
    x86_64-w64-mingw32-gcc-posix -O2 -c "${@:3}"
    x86_64-w64-mingw32-ar rcs "$libraries/lib/lib$2.a" ./*.o
    rm ./*.o
    describe "$1" "-L$libraries/lib -l$2"
}

describe() {
    printf 'Name: %s\nDescription:\nVersion: 1\nCflags: -DYAML_DECLARE_STATIC -I%s\nLibs: %s\n' \
        "$1" "$libraries/include" "$2" >"$libraries/lib/pkgconfig/$1.pc"
}

if [ ! -f "$libraries/lib/pkgconfig/libzstd.pc" ]; then
    cd "$work/sources"
    sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >debian.sources
    apt_get update
    unpack libyaml 0.2.5-1
    unpack libzstd 1.5.4+dfsg2-5
    cp /usr/include/xxhash.h libyaml/include/yaml.h libzstd/lib/zstd{,_errors}.h "$libraries/include"
    describe libxxhash ""
    archive yaml-0.1 yaml -DYAML_DECLARE_STATIC -DYAML_VERSION_{MAJOR=0,MINOR=2,PATCH=5,STRING='"0.2.5"'} \
        -Ilibyaml/include libyaml/src/*.c
    archive libzstd zstd -DZSTD_DISABLE_ASM libzstd/lib/{common,compress,decompress}/*.c
fi

PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig cmake -S "$source" -B "$work" -G Ninja --log-level=WARNING \
    --toolchain "$source/tools/windows/mingw.cmake" -DKITH_GEN="$native/src/schema/kith-gen" \
    -DKITH_DEVELOPMENT=OFF -DKITH_INSTALL=OFF -DKITH_WERROR=ON
PKG_CONFIG_LIBDIR=$libraries/lib/pkgconfig ninja -C "$work" kith
