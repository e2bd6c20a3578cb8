# Built twice: as any build system would, and with every means of speed that a game can opt into.
foreach(target kith-ordinary kith-ordinary-tuned)
    add_executable(${target} main.c game.c hooks.c ../measure.c)
    kith_strict(${target})
    target_include_directories(${target} PRIVATE ..)
    target_link_libraries(${target} PRIVATE kith::scene)
endforeach()
set_target_properties(kith-ordinary PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
target_sources(kith-ordinary PRIVATE creature_hooks.c)
kith_add_schema(kith-ordinary ordinary.kith)
target_sources(kith-ordinary-tuned PRIVATE local/creature_hooks.c)
kith_add_schema(kith-ordinary-tuned local/ordinary.kith)

# What release 0.1 prints.
add_test(NAME bench_ordinary_hash COMMAND kith-ordinary hash)
set_tests_properties(bench_ordinary_hash PROPERTIES PASS_REGULAR_EXPRESSION e5120eab7dcb7218)
