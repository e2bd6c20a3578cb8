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

kith_add_library(app)
target_sources(kith_app PRIVATE ${fonts})
set_source_files_properties(${fonts} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
