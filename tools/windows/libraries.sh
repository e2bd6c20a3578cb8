#!/usr/bin/env bash
# Builds the libraries that Kith uses for Windows, static, from Debian's sources, into PREFIX. Each
# gets a copy of its licence, and last a pkg-config file, after which it is not built again.
# OpenAL and ENet are not among them, so Kith goes without sound and kith::net.
# usage: libraries.sh WORK_FOLDER PREFIX
set -euo pipefail
# shellcheck source=tools/windows/prefix.sh
. "$(dirname "$0")/prefix.sh"
work=$(realpath -m "$1") prefix=$(realpath "$2")
licences=$prefix/share/kith/licences
mkdir -p "$work/apt/lists/partial" "$licences"
cd "$work"

# Source lists of its own, so that the system's stay as they are.
apt_options=(-o Dir::Etc::sourcelist="$work/apt/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$work/apt/lists" -o Dir::Cache="$work/apt" -o APT::Sandbox::User="$(id -un)")

list_sources() {
    [ -z "${listed:-}" ] || return 0
    # shellcheck disable=SC2016 # they are apt's
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' |
        grep -E " $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)(-security)? main$" |
        sort -u >apt/sources.list
    apt-get -qq "${apt_options[@]}" update
    listed=yes
}

# unpack SOURCE_PACKAGE: the newest version that the mirror holds whole, or else upstream's part.
unpack() {
    local version get=(apt-get -qq "${apt_options[@]}" source --download-only)
    list_sources
    rm -rf "${1:?}" "$1"_*
    for version in $(apt-cache "${apt_options[@]}" showsrc --only-source "$1" |
        sed -n 's/^Version: //p' | sort -ruV); do
        if "${get[@]}" "$1=$version" 2>/dev/null; then
            dpkg-source -q --no-check -x "$1_${version#*:}.dsc" "$1" >/dev/null
            return
        fi
        echo "windows: the mirror lacks some of $1 $version"
    done
    echo "windows: taking $1 without Debian's patches"
    "${get[@]}" --tar-only "$1"
    mkdir "$1"
    tar -xf "$1"_*.orig.tar.?z -C "$1" --strip-components=1
}

# with_cmake FOLDER [OPTION...]
with_cmake() {
    cmake -S "$1" -B "$1/built" -G Ninja --log-level=ERROR -Wno-dev --toolchain "$prefix/toolchain.cmake" \
        -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_C_FLAGS=-w "${@:2}" >/dev/null
    ninja -C "$1/built" --quiet install >/dev/null
}

# archive LIBRARY "COMPILER OPTIONS" SOURCE...
archive() {
    local options
    read -ra options <<<"$2"
    rm -f ./*.o
    printf '%s\0' "${@:3}" |
        xargs -0 -n 1 -P "$(nproc)" x86_64-w64-mingw32-gcc-posix -c -w -O2 "${options[@]}"
    x86_64-w64-mingw32-ar rcs "$prefix/lib/lib$1.a" ./*.o
}

# These three are headers alone, so the installed ones serve.
make_libxxhash() {
    cp /usr/include/xxhash.h "$prefix/include"
    describe libxxhash ""
}

make_cglm() {
    cp -r /usr/include/cglm "$prefix/include"
    describe cglm ""
}

make_stb() {
    cp /usr/include/stb/stb_image{,_write}.h "$prefix/include"
    cp /usr/share/doc/libstb-dev/copyright "$licences/stb.txt"
    archive stb "-xc -DSTB_IMAGE_IMPLEMENTATION -DSTB_IMAGE_WRITE_IMPLEMENTATION" \
        /usr/include/stb/stb_image{,_write}.h
    describe stb -lstb
}

make_yaml-0.1() {
    unpack libyaml
    with_cmake libyaml -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release
    cp libyaml/License "$licences/libyaml.txt"
    describe yaml-0.1 -lyaml "" -DYAML_DECLARE_STATIC
}

make_libzstd() {
    unpack libzstd
    archive zstd -DZSTD_DISABLE_ASM libzstd/lib/{common,compress,decompress}/*.c
    cp libzstd/lib/zstd{,_errors}.h "$prefix/include"
    cp libzstd/LICENSE "$licences/zstd.txt"
    describe libzstd -lzstd
}

make_freetype2() {
    unpack freetype
    with_cmake freetype -DFT_DISABLE_{ZLIB,BZIP2,PNG,HARFBUZZ,BROTLI}=ON
    cp freetype/docs/FTL.TXT "$licences/freetype.txt"
    describe freetype2 -lfreetype freetype2
}

make_epoxy() {
    unpack libepoxy
    python3 libepoxy/src/gen_dispatch.py --source --header --includedir libepoxy/include/epoxy \
        --srcdir libepoxy/src libepoxy/registry/{gl,wgl}.xml
    : >libepoxy/src/config.h
    archive epoxy "-O1 -Ilibepoxy/include -Ilibepoxy/src" \
        libepoxy/src/{dispatch_{common,wgl},{gl,wgl}_generated_dispatch}.c
    mkdir -p "$prefix/include/epoxy"
    cp libepoxy/include/epoxy/*.h "$prefix/include/epoxy"
    cp libepoxy/COPYING "$licences/epoxy.txt"
    describe epoxy "-lepoxy -lopengl32"
}

make_sdl2() {
    unpack libsdl2
    with_cmake libsdl2 -DSDL_{SHARED,TEST,RENDER,HAPTIC,POWER,SENSOR,LOCALE,MISC,VULKAN,OPENGLES}=OFF \
        -DSDL2_DISABLE_SDL2MAIN=ON
    cp libsdl2/LICENSE.txt "$licences/sdl2.txt"
    describe sdl2 "-lSDL2 -ldinput8 -limm32 -lsetupapi -lversion -lwinmm" SDL2 -DSDL_MAIN_HANDLED
}

make_imgui() {
    unpack imgui
    archive imgui -O1 imgui/imgui{,_draw,_tables,_widgets}.cpp
    cp imgui/{imgui,imconfig}.h "$prefix/include"
    cp imgui/LICENSE.txt "$licences/imgui.txt"
    describe imgui "-limgui -limm32"
}

cp /usr/share/doc/mingw-w64-common/copyright "$licences/mingw-w64.txt"
for library in libxxhash cglm stb yaml-0.1 libzstd freetype2 epoxy sdl2 imgui; do
    [ ! -f "$prefix/lib/pkgconfig/$library.pc" ] || continue
    echo "windows: building $library"
    "make_$library"
done
