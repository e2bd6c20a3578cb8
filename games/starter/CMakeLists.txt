cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

set(KITH_GIT "" CACHE STRING "A git URL to build Kith from, in place of an installed one")
set(KITH_GIT_TAG main CACHE STRING "The branch, tag or commit to take from it")
if(KITH_GIT)
    include(FetchContent)
    FetchContent_Declare(kith GIT_REPOSITORY ${KITH_GIT} GIT_TAG ${KITH_GIT_TAG})
    FetchContent_MakeAvailable(kith)
else()
    find_package(kith 0.2 REQUIRED COMPONENTS scene)
endif()

# libgame.so: for `play --watch`, `kith run --game` and `kith check --game`.
add_library(game MODULE rules.c)
kith_add_schema(game game.kith)
target_link_libraries(game PRIVATE kith::game)

# The game as a program of its own.
if(TARGET kith::app)
    target_sources(game PRIVATE main.c)
    add_executable(play main.c rules.c)
    kith_add_schema(play game.kith)
    kith_add_game(play ASSETS .)
    kith_package_game(play)
else()
    message(WARNING "This Kith has no kith::app, so `play` is left out")
endif()
