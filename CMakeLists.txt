cmake_minimum_required(VERSION 3.21)
project(kith VERSION 0.1.0 DESCRIPTION "An entity runtime for games" LANGUAGES C)

option(KITH_DEVELOPMENT "Build the tests, games and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(KITH_WERROR "Treat warnings in Kith's own code as errors" OFF)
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

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/KithTargets.cmake)
include(cmake/KithSchema.cmake)

foreach(module core schema data scene physics arcade net app cli)
    add_subdirectory(src/${module})
endforeach()

if(KITH_DEVELOPMENT)
    enable_language(CXX)
    enable_testing()
    foreach(folder games/arena games/invaders games/goblins tests bench)
        add_subdirectory(${folder})
    endforeach()
endif()
