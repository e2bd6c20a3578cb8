file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(kith ${sources})
kith_internal(kith)

# A --game library calls the program's copy of Kith, so all of that is linked in and exported.
set_target_properties(kith PROPERTIES ENABLE_EXPORTS ON)
foreach(module core schema data scene physics arcade app)
    if(TARGET kith_${module})
        target_link_libraries(kith PRIVATE kith_${module})
        target_sources(kith PRIVATE $<TARGET_OBJECTS:kith_${module}>)
    endif()
endforeach()
target_link_libraries(kith PRIVATE ${CMAKE_DL_LIBS})

add_library(kith_game INTERFACE)
add_library(kith::game ALIAS kith_game)
target_include_directories(kith_game INTERFACE
    $<TARGET_PROPERTY:kith_core,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(kith_game INTERFACE $<TARGET_PROPERTY:kith_core,INTERFACE_COMPILE_OPTIONS>)
