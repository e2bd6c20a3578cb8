pkg_check_modules(XXHASH REQUIRED libxxhash)

add_library(kith_headers INTERFACE)
target_include_directories(kith_headers INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
# A fused multiply-add rounds differently, and a game's state must have the same bits everywhere.
target_compile_options(kith_headers INTERFACE -ffp-contract=off)

# All but the built-in behaviors, which need the schema compiler, which needs these.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(kith_core_parts OBJECT ${sources})
kith_library_settings(kith_core_parts)
target_include_directories(kith_core_parts PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(kith_core_parts PRIVATE kith_headers)

add_library(kith_core STATIC builtin/builtin.c $<TARGET_OBJECTS:kith_core_parts>)
add_library(kith::core ALIAS kith_core)
kith_library_settings(kith_core)
kith_add_module_schema(kith_core builtin/builtin.kith)
target_link_libraries(kith_core PUBLIC kith_headers Threads::Threads m)
