pkg_check_modules(XXHASH REQUIRED libxxhash)

kith_add_library(core)
target_include_directories(kith_core
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(kith_core PUBLIC Threads::Threads m)
# A fused multiply-add rounds differently, and a game's state must have the same bits everywhere.
target_compile_options(kith_core PUBLIC -ffp-contract=off)
