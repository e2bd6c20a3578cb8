add_library(goblins_table STATIC table.c)
kith_strict(goblins_table)
target_link_libraries(goblins_table PUBLIC goblins_game test_support)
target_compile_definitions(goblins_table INTERFACE
    GOBLINS="$<TARGET_FILE:goblins>" GOBLINS_SERVER="$<TARGET_FILE:goblins-server>")
kith_add_tests(goblins_table)

add_test(NAME goblins_windows COMMAND xvfb-run -a -s "-screen 0 1280x720x24"
    ${CMAKE_CURRENT_SOURCE_DIR}/windows.sh $<TARGET_FILE:goblins>)
set_tests_properties(goblins_windows PROPERTIES TIMEOUT 200 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
