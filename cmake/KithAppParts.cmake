# The parts that the app can do without: `kith_has_sound` and `kith_has_editor`.

# kith_find_app_part(PART "PKG-CONFIG PACKAGES" "DEBIAN PACKAGES" USABLE "WHAT IT NEEDS")
macro(kith_find_app_part part packages debian usable needs)
    string(TOUPPER KITH_${part} switch)
    pkg_check_modules(kith_${part}_libraries QUIET IMPORTED_TARGET ${packages})
    if(kith_${part}_libraries_FOUND AND ${usable})
        set(kith_has_${part} TRUE)
        list(APPEND kith_app_packages ${packages})
        list(APPEND kith_app_debian ${debian})
        target_link_libraries(PkgConfig::kith_app_libraries INTERFACE PkgConfig::kith_${part}_libraries)
    elseif(${switch} STREQUAL AUTO)
        message(STATUS "Kith: leaving out the ${part}, because it needs ${needs}")
    else()
        message(FATAL_ERROR "${switch} is on, but it needs ${needs}")
    endif()
endmacro()

set(KITH_SOUND AUTO CACHE STRING "Build the app's sound: ON, OFF, or AUTO for if it can be")
if(KITH_SOUND AND app IN_LIST kith_modules)
    kith_find_app_part(sound "openal;vorbisfile" "libopenal-dev;libvorbis-dev" TRUE
        "OpenAL and libvorbis (on Debian: libopenal-dev libvorbis-dev)")
endif()

set(KITH_EDITOR AUTO CACHE STRING "Build the editor: ON, OFF, or AUTO for if it can be")
if(KITH_EDITOR AND app IN_LIST kith_modules)
    include(CheckLanguage)
    check_language(CXX)
    kith_find_app_part(editor imgui libimgui-dev CMAKE_CXX_COMPILER
        "a C++ compiler and Dear ImGui (on Debian: g++ libimgui-dev)")
endif()
