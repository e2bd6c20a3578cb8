#!/usr/bin/env bash
# Takes Kith as a user would, outside the checkout, and builds and runs games against it.
# usage: ways.sh deb|prefix|fetch|modules SOURCE_FOLDER BUILD_FOLDER
set -Eeuo pipefail
way=$1 source=$2 build=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$work"

# make_with FOLDER [CMAKE OPTION...]
make_with() {
    cmake -S "$1" -B "$1/build" -G Ninja "${@:2}"
    cmake --build "$1/build"
}

# has PATTERN COMMAND...: the command succeeds and prints a match.
has() {
    local output
    output=$("${@:2}")
    grep -E -- "$1" <<<"$output"
}

# Of the level's six entities, one coin starts within the player's reach.
# run_level KITH GAME_FOLDER
run_level() {
    has '^step 10 entities 5 ' "$1" run "$2/level.yaml" --game "$2/build/libgame.so" --headless --steps 10
}

# play_new_game KITH [CMAKE OPTION...]
play_new_game() {
    "$1" new 'my game'
    make_with 'my game' "${@:2}"
    has '^step 10 entities 5 ' 'my game/build/play' --headless --steps 10
}

copy_library_sources() {
    mkdir -p kith/games
    cp -r "$source"/{CMakeLists.txt,LICENSE,README.md,cmake,docs,include,src,tools} kith
    cp -r "$source/games/starter" kith/games
}

# build_client PREFIX PACKAGE SOURCE [COMPILER OPTION...], with pkg-config and no CMake.
build_client() {
    local flags
    read -ra flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs "$2")
    "$1/libexec/kith/kith-gen" "${3%.c}.kith" -o generated
    cc -std=c11 -Igenerated "$3" "generated/$(basename "${3%c}")kith.c" "${flags[@]}" "${@:4}" -o client
}

try_deb() {
    cpack --config "$build/CPackConfig.cmake" -B package
    has 'libzstd-dev' dpkg-deb --field package/kith_*.deb Depends
    has 'libsdl2-2' dpkg-deb --field package/kith_*.deb Depends
    dpkg-deb --extract package/kith_*.deb root
    play_new_game root/usr/bin/kith -DCMAKE_PREFIX_PATH="$work/root/usr"
    run_level root/usr/bin/kith 'my game'
    PATH=$work/root/usr/bin:$PATH "$source/tests/install/tutorial.sh" "$source/docs/tutorial.md"
}

# The archive runs with the game's own folders gone, and takes from the system only what is its part.
try_package() {
    touch 'my game'/{demo.replay,old.zip}
    has 'demo.replay is left out' sh -c 'cmake --build "my game/build" --target package 2>&1'
    mkdir 'chez Zoé'
    tar -xf 'my game/build/game.tar.gz' -C 'chez Zoé'
    rm -r 'my game'
    local game=$work/chez\ Zoé/game
    has '^step 10 entities 5 ' "$game/play" --headless --steps 10 --renderer raytrace --size 32x32 \
        --screenshot shot.png
    [ "$(ls "$game/assets")" = $'controls.yaml\nlevel.yaml' ]
    has 'chez Zoé/game/lib/libSDL2' ldd "$game/play"
    if ldd "$game/play" | grep -E 'lib(kith|SDL|yaml|zstd|openal|epoxy|stb|sndio)' | grep -v Zoé; then false; fi
    if grep -F -e "$work" -e "$source" "$game/play"; then false; fi
    if grep -F imgui.ini "$game/play"; then false; fi
    for name in kith fonts-dejavu-core xxhash cglm libyaml-0-2; do test -s "$game/licences/$name.txt"; done
    XDG_DATA_HOME=$work/données xvfb-run -a "$source/tests/install/quick_save.sh" \
        "$work/données/my game/quick.sav" "$game/play" --size 160x120
}

try_prefix() {
    cmake --install "$build" --prefix "$work/first"
    mv first moved
    if grep -rlF -e "$source" -e "$build" moved/lib/{cmake,pkgconfig} moved/include; then false; fi
    play_new_game moved/bin/kith -DCMAKE_PREFIX_PATH="$work/moved"
    run_level moved/bin/kith 'my game'
    try_package

    cp -r "$source/tests/compatibility/project_0_1" .
    make_with project_0_1 -DCMAKE_PREFIX_PATH="$work/moved"
    project_0_1/build/crates

    cp -r "$source/tests/install/cxx" .
    make_with cxx -DCMAKE_PREFIX_PATH="$work/moved"
    cxx/build/consumer
    for header in moved/include/kith/*.h; do
        cc -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -Imoved/include "$header"
        c++ -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -Imoved/include -xc++ "$header"
    done

    build_client moved kith-scene "$source/tests/compatibility/client_0_1.c" -Wl,-rpath,"$work/moved/lib"
    has 'libkith_scene\.so' ldd client
    ./client
    if ldd moved/lib/libkith_{net,physics}.so | grep -iE 'SDL|libGL|epoxy'; then false; fi
}

try_fetch() {
    copy_library_sources
    git -C kith init -q -b main
    git -C kith add .
    git -C kith -c user.name=test -c user.email=test@localhost commit -qm Kith
    play_new_game "$build/bin/kith" -DKITH_GIT="file://$work/kith"
    run_level 'my game/build/_deps/kith-build/src/cli/kith' 'my game'
}

# Adds to the libraries that pkg-config can find.
reveal() {
    for package; do cp "$(env -u PKG_CONFIG_LIBDIR pkg-config --path "$package")" visible; done
}

try_modules() {
    copy_library_sources
    mkdir visible
    export PKG_CONFIG_LIBDIR=$work/visible
    reveal libxxhash
    if cmake -S kith -B refused -DKITH_DATA=ON 2>refusal; then false; fi
    grep libyaml-dev refusal
    make_with kith -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0 -DKITH_WERROR=ON
    cmake --install kith/build --prefix core
    [ "$(echo core/lib/*.a)" = core/lib/libkith_core.a ]
    build_client core kith-core "$source/docs/examples/behaviors.c" -static
    ./client

    reveal libenet libsodium
    make_with kith
    cmake --install kith/build --prefix net
    [ "$(echo net/lib/*.a)" = "net/lib/libkith_core.a net/lib/libkith_net.a" ]

    reveal yaml-0.1 libzstd
    make_with kith -DKITH_PHYSICS=OFF -DKITH_NET=OFF
    cmake --install kith/build --prefix data
    [ ! -e data/lib/libkith_physics.a ]
    data/bin/kith new game
    make_with game -DCMAKE_PREFIX_PATH="$work/data"
    run_level data/bin/kith game
    cp -r "$source/tests/install/cxx" .
    if cmake -S cxx -B refused_too -DCMAKE_PREFIX_PATH="$work/data" 2>refusal; then false; fi
    grep 'is not in this build' refusal
}

"try_$way"
