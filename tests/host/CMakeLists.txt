# Two versions each of two games' libraries.
foreach(version 1 2 3 4)
    add_library(host_game_${version} MODULE game_${version}.c)
    kith_strict(host_game_${version})
    kith_add_schema(host_game_${version} game_${version}.kith)
    target_link_libraries(host_game_${version} PRIVATE kith::game)
endforeach()

add_library(host_support INTERFACE)
target_compile_definitions(host_support INTERFACE
    GAME_1="$<TARGET_FILE:host_game_1>" GAME_2="$<TARGET_FILE:host_game_2>"
    GAME_3="$<TARGET_FILE:host_game_3>" GAME_4="$<TARGET_FILE:host_game_4>")
target_include_directories(host_support INTERFACE ${kith_app_libraries_INCLUDE_DIRS})
add_dependencies(host_support kith host_game_1 host_game_2 host_game_3 host_game_4)
kith_add_tests(host_support)

get_property(tests DIRECTORY PROPERTY TESTS)
foreach(test ${tests})
    kith_link_whole(${test})
endforeach()
# See tests/support/leaks.c.
set_tests_properties(host_view_test host_window_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

add_test(NAME host_watch COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/watch.sh $<TARGET_FILE:kith>
    $<TARGET_FILE:host_game_1> $<TARGET_FILE:host_game_2>)
set_tests_properties(host_watch PROPERTIES TIMEOUT 120)
