add_library(memory_trials STATIC refusal.c trial.c)
kith_internal(memory_trials)
target_link_libraries(memory_trials PUBLIC test_support)
foreach(function realloc kith_arena_allocate kith_arena_copy kith_arena_string kith_arena_substring
        kith_arena_reserve)
    target_link_options(memory_trials INTERFACE LINKER:--wrap=${function})
endforeach()

kith_add_tests(memory_trials)
target_link_libraries(memory_world_test PRIVATE world_game)
target_link_libraries(memory_time_test PRIVATE duel_game)
target_link_libraries(memory_scene_test PRIVATE kith::physics)
target_link_libraries(memory_netplay_test PRIVATE netplay_rig)
target_link_libraries(memory_replication_test PRIVATE net_rig)
target_link_libraries(memory_editor_test PRIVATE app_support)
target_link_libraries(memory_reload_test PRIVATE host_support)
kith_link_whole(memory_reload_test)
# See tests/support/leaks.c.
set_tests_properties(memory_editor_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
