file(GLOB sources CONFIGURE_DEPENDS *.c)
if(TARGET kith_app)
    list(FILTER sources EXCLUDE REGEX /no_viewer.c$)
else()
    list(FILTER sources EXCLUDE REGEX /viewer.c$)
endif()

file(GLOB starter CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/starter/*.*)
kith_embed_files(starter_entries ${starter})
configure_file(starter.c.in starter.c @ONLY)

add_executable(kith ${sources} ${CMAKE_CURRENT_BINARY_DIR}/starter.c)
add_executable(kith::command ALIAS kith)
kith_internal(kith)
target_compile_definitions(kith PRIVATE WITH_PHYSICS=$<TARGET_EXISTS:kith_physics>)

# A --game library calls the program's copy of Kith, so all of that is linked in and exported.
set_target_properties(kith PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET hidden
    EXPORT_NAME command)
target_sources(kith PRIVATE $<TARGET_OBJECTS:kith_core_parts>)
target_link_libraries(kith PRIVATE kith_schema)
foreach(module core data scene physics arcade app)
    if(TARGET kith_${module})
        target_link_libraries(kith PRIVATE kith_${module})
        target_sources(kith PRIVATE $<TARGET_OBJECTS:kith_${module}>)
    endif()
endforeach()

add_library(kith_game INTERFACE)
add_library(kith::game ALIAS kith_game)
set_target_properties(kith_game PROPERTIES EXPORT_NAME game)
target_link_libraries(kith_game INTERFACE kith_headers)
add_dependencies(kith_game kith) # for the generated headers
