file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(kith ${sources})
kith_internal(kith)

# A --game library calls the program's copy of Kith, so all of that is linked in and exported.
set_target_properties(kith PROPERTIES ENABLE_EXPORTS ON C_VISIBILITY_PRESET hidden)
target_sources(kith PRIVATE $<TARGET_OBJECTS:kith_core_parts>)
target_link_libraries(kith PRIVATE kith_schema)
foreach(module core data scene physics arcade app)
    if(TARGET kith_${module})
        target_link_libraries(kith PRIVATE kith_${module})
        target_sources(kith PRIVATE $<TARGET_OBJECTS:kith_${module}>)
    endif()
endforeach()
target_link_libraries(kith PRIVATE ${CMAKE_DL_LIBS})

add_library(kith_game INTERFACE)
add_library(kith::game ALIAS kith_game)
target_link_libraries(kith_game INTERFACE kith_headers)
add_dependencies(kith_game kith) # for the generated headers
