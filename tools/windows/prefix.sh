# shellcheck shell=bash
# What makes a folder a prefix that Kith can be cross-compiled against.

# begin_prefix NATIVE_BUILD_FOLDER FOLDER sets `prefix`.
begin_prefix() {
    mkdir -p "$2"/{include,lib/pkgconfig,libexec/kith}
    prefix=$(realpath "$2")
    cp -p "$(dirname "${BASH_SOURCE[0]}")/toolchain.cmake" "$prefix"
    cp -p "$1/src/schema/kith-gen" "$prefix/libexec/kith"
}

# describe NAME LIBRARIES [INCLUDE_SUBFOLDER [COMPILER_OPTIONS]] writes a pkg-config file.
describe() {
    cat >"$prefix/lib/pkgconfig/$1.pc" <<END
prefix=\${pcfiledir}/../..
Name: $1
Description: $1 for Windows
Version: 0
Cflags: -I\${prefix}/include/${3:-} ${4:-}
Libs: -L\${prefix}/lib $2
END
}

# cross_build SOURCE_FOLDER BUILD_FOLDER [CMAKE OPTION...]
cross_build() {
    cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING --toolchain "$prefix/toolchain.cmake" "${@:3}"
    ninja -C "$2"
}
