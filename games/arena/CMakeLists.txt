# The rules need no window, so the same code also makes a library for `kith run --game`.
add_library(arena_rules OBJECT actors.c combat.c doors.c hero.c seats.c)
kith_strict(arena_rules)
kith_add_schema(arena_rules arena.kith)
target_link_libraries(arena_rules PUBLIC kith::game)
set_target_properties(arena_rules PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(arena_game MODULE library.c)
kith_strict(arena_game)
target_link_libraries(arena_game PRIVATE arena_rules)

add_executable(arena main.c library.c autopilot.c effects.c hud.c looks.c)
kith_strict(arena)
target_link_libraries(arena PRIVATE arena_rules)
kith_add_game(arena ASSETS assets AS arena-assets)
add_dependencies(arena arena_game)
