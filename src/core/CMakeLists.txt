pkg_check_modules(XXHASH REQUIRED libxxhash)

add_library(kith_headers INTERFACE)
set_target_properties(kith_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(kith_headers INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
# A fused multiply-add rounds differently, and a game's state must have the same bits everywhere.
target_compile_options(kith_headers INTERFACE -ffp-contract=off)

if(KITH_CHECKED)
    target_compile_definitions(kith_headers INTERFACE KITH_CHECKED)
endif()

# All but the built-in behaviors, which need the schema compiler, which needs these.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/builtin/[^/]*$")
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/os/posix/[^/]*$")
else()
    list(FILTER sources EXCLUDE REGEX "/os/windows/[^/]*$")
endif()
add_library(kith_core_parts OBJECT ${sources})
kith_library_settings(kith_core_parts)
target_include_directories(kith_core_parts SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(kith_core_parts PRIVATE kith_headers)

kith_add_library(core SOURCES builtin/builtin.c OBJECTS $<TARGET_OBJECTS:kith_core_parts>)
kith_add_module_schema(kith_core builtin/builtin.kith)
if(MINGW)
    # The limits on nesting allow for Linux's 8 MiB of stack.
    target_link_options(kith_core INTERFACE LINKER:--stack,8388608)
endif()
