pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

# The shipped files are built in, so the programs run from any folder.
set(shipped_source "")
foreach(file figures.yaml zone.json zones/fen.json zones/crags.json)
    get_filename_component(stem ${file} NAME_WE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS data/${file})
    file(READ data/${file} digits HEX)
    string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
    string(APPEND shipped_source "const unsigned char shipped_${stem}[] = {${bytes}0};\n")
endforeach()
file(CONFIGURE OUTPUT shipped.c CONTENT "${shipped_source}")
add_library(goblins_shipped OBJECT ${CMAKE_CURRENT_BINARY_DIR}/shipped.c)

file(GLOB game_sources CONFIGURE_DEPENDS common/*.c server/*.c client/*.c commands/*.c soak/*.c)
add_library(goblins_game STATIC ${game_sources} $<TARGET_OBJECTS:goblins_shipped>)
kith_strict(goblins_game)
kith_add_schema(goblins_game figures.kith goblins.kith)
target_include_directories(goblins_game PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(goblins_game PUBLIC kith::cluster kith::net kith::data PkgConfig::SQLITE m)

add_executable(goblins-server server_main.c)
kith_strict(goblins-server)
target_link_libraries(goblins-server PRIVATE goblins_game)

file(GLOB view_sources CONFIGURE_DEPENDS view/*.c)
add_executable(goblins main.c ${view_sources})
kith_strict(goblins)
target_link_libraries(goblins PRIVATE goblins_game kith::app)
