add_library(games_support INTERFACE)
target_compile_definitions(games_support INTERFACE
    ARENA="$<TARGET_FILE:arena>" ARENA_GAME="$<TARGET_FILE:arena_game>"
    INVADERS="$<TARGET_FILE:invaders>")
add_dependencies(games_support kith arena invaders)
kith_add_tests(games_support)

add_test(NAME games_window COMMAND xvfb-run -a -s "-screen 0 1280x720x24"
    ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:arena> $<TARGET_FILE:kith>)
set_tests_properties(games_window PROPERTIES TIMEOUT 200 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
