file(GLOB sources CONFIGURE_DEPENDS *.c)

file(GLOB starter CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/starter/*.*)
kith_embed_files(starter_entries ${starter})
configure_file(starter.c.in starter.c @ONLY)

add_executable(kith ${sources} ${CMAKE_CURRENT_BINARY_DIR}/starter.c)
add_executable(kith::command ALIAS kith)
kith_internal(kith)
set_target_properties(kith PROPERTIES EXPORT_NAME command)
target_link_libraries(kith PRIVATE kith_schema)
target_compile_definitions(kith PRIVATE WITH_NET=$<TARGET_EXISTS:kith_net>)
target_compile_definitions(kith PRIVATE WITH_APP=$<TARGET_EXISTS:kith_app>)
kith_link_whole(kith)

add_library(kith_game INTERFACE)
add_library(kith::game ALIAS kith_game)
set_target_properties(kith_game PROPERTIES EXPORT_NAME game)
target_link_libraries(kith_game INTERFACE kith_headers)
if(WIN32)
    # A DLL must name the program that it takes Kith from.
    target_link_libraries(kith_game INTERFACE
        $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:$<TARGET_NAME:kith>>)
endif()
add_dependencies(kith_game kith) # for the generated headers
