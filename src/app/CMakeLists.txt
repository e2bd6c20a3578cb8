# The built-in fonts go into the library, so that a game needs none on its player's machine.
set(fonts ${CMAKE_CURRENT_BINARY_DIR}/builtin_fonts.c)
if(NOT EXISTS ${fonts})
    foreach(name DejaVuSans DejaVuSans-Bold DejaVuSansMono)
        file(SIZE ${KITH_FONT_FOLDER}/${name}.ttf size)
        file(READ ${KITH_FONT_FOLDER}/${name}.ttf bytes HEX)
        # One long string compiles many times as fast as a list of numbers.
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
        string(APPEND entries "    {\"${bytes}\", ${size}},\n")
    endforeach()
    file(WRITE ${fonts} "#include \"app/canvas/fonts.h\"\n"
        "const kith_font_file kith_builtin_fonts[] = {\n${entries}};\n")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(kith_has_sound)
    list(FILTER sources EXCLUDE REGEX "/audio/no_sound\\.c$")
else()
    list(FILTER sources EXCLUDE REGEX "/audio/[^/]*$")
    list(APPEND sources audio/defaults.c audio/no_sound.c)
endif()
if(kith_has_editor)
    enable_language(CXX)
    list(FILTER sources EXCLUDE REGEX "/editor/no_editor\\.c$")
    list(APPEND sources editor/ui.cpp)
else()
    list(FILTER sources EXCLUDE REGEX "/editor/[^/]*$")
    list(APPEND sources editor/inspector.c editor/no_editor.c)
endif()

kith_add_library(app SOURCES ${sources})
foreach(target kith_app kith_app_shared)
    if(kith_has_editor AND TARGET ${target})
        target_link_libraries(${target} PRIVATE stdc++) # a C program's linker leaves it out
    endif()
endforeach()
target_sources(kith_app PRIVATE ${fonts})
set_source_files_properties(${fonts} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
# These two checks need a C++ runtime, which a sanitized C program is not linked with.
set_source_files_properties(editor/ui.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function$<COMMA>vptr>")
