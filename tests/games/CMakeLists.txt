add_library(games_support INTERFACE)
target_compile_definitions(games_support INTERFACE
    ARENA="$<TARGET_FILE:arena>" ARENA_GAME="$<TARGET_FILE:arena_game>"
    INVADERS="$<TARGET_FILE:invaders>")
add_dependencies(games_support kith arena invaders)
kith_add_tests(games_support)
target_sources(games_summit_test PRIVATE ${PROJECT_SOURCE_DIR}/games/arena/library.c)
target_link_libraries(games_summit_test PRIVATE arena_rules kith::physics)

add_test(NAME games_window COMMAND xvfb-run -a -s "-screen 0 1280x720x24"
    ${CMAKE_CURRENT_SOURCE_DIR}/window.sh $<TARGET_FILE:arena> $<TARGET_FILE:kith>)
set_tests_properties(games_window PROPERTIES TIMEOUT 200 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

function(kith_add_window_match game title key pattern)
    add_test(NAME games_${game}_together COMMAND xvfb-run -a -s "-screen 0 800x600x24"
        ${CMAKE_CURRENT_SOURCE_DIR}/together.sh $<TARGET_FILE:${game}> ${title} ${key} ${pattern})
    set_tests_properties(games_${game}_together PROPERTIES
        TIMEOUT 200 ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

# The guest's hero faces the way that it walked, and the guest's ship is reloading.
kith_add_window_match(arena "Kith arena" d [=["facing":\{"x":1[^}]*\},"seat":1]=])
kith_add_window_match(invaders Invaders space [=["seat":1,"reload":[1-9]]=])
