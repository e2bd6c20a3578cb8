# The settings that all of Kith's own targets share.

# Strict C11 or C++20, with the project's warnings.
function(kith_strict target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
        $<$<COMPILE_LANG_AND_ID:C,GNU>:-Wno-format-truncation>
        $<$<BOOL:${MINGW}>:-Wno-float-conversion> # its own isfinite draws this warning
        $<$<BOOL:${KITH_WERROR}>:-Werror>)
endfunction()

# As kith_strict, for a target that may include the headers under src/.
function(kith_internal target)
    kith_strict(${target})
    target_include_directories(${target} PRIVATE ${kith_SOURCE_DIR}/src)
endfunction()

function(kith_library_settings target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    # The second keeps the folder that Kith was built in out of a shipped game's assertions.
    target_compile_options(${target} PRIVATE
        -fno-semantic-interposition -fmacro-prefix-map=${kith_SOURCE_DIR}/=)
    kith_internal(${target})
endfunction()

# Links a module's static or shared library to what KithModules.cmake says that it needs.
function(kith_link_module target name suffix)
    list(TRANSFORM kith_${name}_needs PREPEND kith_ OUTPUT_VARIABLE needs)
    list(TRANSFORM needs APPEND "${suffix}")
    if(name STREQUAL core)
        set(needs kith_headers Threads::Threads m ${CMAKE_DL_LIBS})
    endif()
    target_link_libraries(${target} PUBLIC ${needs})
    if(kith_${name}_packages)
        target_link_libraries(${target} PRIVATE PkgConfig::kith_${name}_libraries)
    endif()
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}${suffix} OUTPUT_NAME kith_${name})
    add_library(kith::${name}${suffix} ALIAS ${target})
endfunction()

# The names in the folder's exports.txt are API. Modules need the rest from each other, and a
# version of their own marks those as private.
function(kith_add_shared_library name)
    set(target kith_${name}_shared)
    add_library(${target} SHARED $<TARGET_OBJECTS:kith_${name}> ${ARGN})
    kith_link_module(${target} ${name} _shared)
    add_dependencies(${target} kith_${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.txt)
    file(STRINGS exports.txt public)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${script}
        CONTENT "KITH { global: @public@; };\nKITH_PRIVATE { global: kith_*; local: *; };\n")
    target_link_options(${target} PRIVATE
        LINKER:--version-script=${script} LINKER:-Bsymbolic-functions LINKER:--no-undefined)
    set_target_properties(${target} PROPERTIES
        LINKER_LANGUAGE C LINK_DEPENDS ${script} INSTALL_RPATH $ORIGIN VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

# Makes kith::NAME from the C files in the calling folder and the folders below it, or else from
# SOURCES and the OBJECTS of another target.
function(kith_add_library name)
    cmake_parse_arguments(given "" "" "SOURCES;OBJECTS" ${ARGN})
    if(NOT given_SOURCES)
        file(GLOB_RECURSE given_SOURCES CONFIGURE_DEPENDS *.c)
    endif()
    add_library(kith_${name} STATIC ${given_SOURCES} ${given_OBJECTS})
    kith_library_settings(kith_${name})
    kith_link_module(kith_${name} ${name} "")
    if(KITH_INSTALL AND NOT WIN32)
        kith_add_shared_library(${name} ${given_OBJECTS})
    endif()
endfunction()

# Writes the C initialisers `{"NAME", bytes},` for files that a program carries.
function(kith_embed_files result)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    foreach(path ${ARGN})
        get_filename_component(name ${path} NAME)
        file(READ ${path} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
        string(APPEND entries "    {\"${name}\", (const unsigned char[]){${bytes}0}},\n")
    endforeach()
    set(${result} "${entries}" PARENT_SCOPE)
endfunction()

# As kith_add_schema, for a library's own schema. Its header is <kith/NAME.kith.h>.
function(kith_add_module_schema target schema)
    kith_generate(${target} ${schema} ${kith_BINARY_DIR}/include/kith --module)
endfunction()
