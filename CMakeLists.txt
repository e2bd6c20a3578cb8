cmake_minimum_required(VERSION 3.21)
project(kith VERSION 0.2.0 DESCRIPTION "An entity runtime for games" LANGUAGES C)

option(KITH_DEVELOPMENT "Build the tests, games and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(KITH_INSTALL "Build shared libraries too, and have install rules" ${PROJECT_IS_TOP_LEVEL})
option(KITH_WERROR "Treat warnings in Kith's own code as errors" OFF)
option(KITH_FUZZ "Build the fuzz targets for libFuzzer; needs clang" OFF)
set(KITH_SANITIZE "" CACHE STRING "Sanitizers for everything, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
endif()

if(KITH_SANITIZE)
    add_compile_options(-fsanitize=${KITH_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${KITH_SANITIZE})
endif()

if(KITH_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL Debug)
    set(checked ON)
endif()
option(KITH_CHECKED "Run assertions and the validator, and catch more misuse" ${checked})

if(KITH_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/KithModules.cmake)
include(cmake/KithAppParts.cmake)
include(cmake/KithTargets.cmake)
include(cmake/KithSchema.cmake)
include(cmake/KithGame.cmake)

# Of all that is compiled into Kith, and so into a game: a name, then a file.
set(kith_licences kith ${PROJECT_SOURCE_DIR}/LICENSE xxhash /usr/share/doc/libxxhash-dev/copyright)
if(app IN_LIST kith_modules)
    list(APPEND kith_licences cglm /usr/share/doc/libcglm-dev/copyright
        fonts-dejavu-core /usr/share/doc/fonts-dejavu-core/copyright)
endif()
set_property(GLOBAL PROPERTY KITH_LICENCES ${kith_licences})

foreach(folder schema ${kith_modules})
    add_subdirectory(src/${folder})
endforeach()
if(host IN_LIST kith_modules)
    add_subdirectory(src/cli)
    add_subdirectory(tools/blender)
endif()

if(KITH_INSTALL)
    include(cmake/KithInstall.cmake)
endif()

if(KITH_DEVELOPMENT AND WIN32 AND app IN_LIST kith_modules AND physics IN_LIST kith_modules)
    # The other tests, goblins and the benchmark are written for Linux.
    foreach(folder games/arena games/invaders tests/determinism)
        add_subdirectory(${folder})
    endforeach()
elseif(KITH_DEVELOPMENT AND NOT (kith_modules STREQUAL kith_all_modules AND kith_has_sound AND kith_has_editor))
    message(STATUS "Kith: the tests, games and benchmark need every module, sound and the editor, so they are left out")
elseif(KITH_DEVELOPMENT)
    enable_language(CXX)
    enable_testing()
    file(GLOB_RECURSE layered CONFIGURE_DEPENDS src/*.[ch] src/*.cpp)
    add_custom_command(OUTPUT layers.checked
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src
            -P ${PROJECT_SOURCE_DIR}/cmake/KithLayers.cmake
        COMMAND ${CMAKE_COMMAND} -E touch layers.checked
        DEPENDS ${layered} cmake/KithLayers.cmake
        COMMENT "Checking the layers")
    add_custom_target(layers ALL DEPENDS layers.checked)
    foreach(folder games/arena games/invaders games/goblins tests bench)
        add_subdirectory(${folder})
    endforeach()
endif()
