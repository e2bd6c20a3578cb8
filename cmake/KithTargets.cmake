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
        $<$<BOOL:${KITH_WERROR}>:-Werror>)
endfunction()

# As kith_strict, for a target that may include the headers under src/.
function(kith_internal target)
    kith_strict(${target})
    target_include_directories(${target} PRIVATE ${kith_SOURCE_DIR}/src)
endfunction()

function(kith_library_settings target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    kith_internal(${target})
endfunction()

# Makes kith::NAME from the C files in the calling folder and the folders below it.
function(kith_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    add_library(kith_${name} STATIC ${sources})
    add_library(kith::${name} ALIAS kith_${name})
    kith_library_settings(kith_${name})
endfunction()

# As kith_add_schema, for a library's own schema. Its header is <kith/NAME.kith.h>.
function(kith_add_module_schema target schema)
    kith_generate(${target} ${schema} ${kith_BINARY_DIR}/include/kith --module)
endfunction()
