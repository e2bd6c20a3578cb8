# Games import Kith's own schemas by name, so the compiler carries their text.
file(GLOB_RECURSE module_schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.kith)
kith_embed_files(module_entries ${module_schemas})
string(REPLACE ".kith\"" "\"" module_entries "${module_entries}")
configure_file(modules.c.in modules.c @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/bootstrap/[^/]*$")
add_library(kith_schema STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/modules.c)
kith_internal(kith_schema)
set_target_properties(kith_schema PROPERTIES C_VISIBILITY_PRESET hidden)
target_link_libraries(kith_schema PRIVATE kith_headers)

# An archive, so that kith-gen takes only the parts of the core that need no schema.
add_library(kith_bootstrap STATIC $<TARGET_OBJECTS:kith_core_parts>)
kith_internal(kith_bootstrap)
target_link_libraries(kith_bootstrap PUBLIC kith_headers m)

add_executable(kith-gen bootstrap/main.c ../host/arguments.c ../cli/gen_command.c)
add_executable(kith::gen ALIAS kith-gen)
kith_internal(kith-gen)
set_target_properties(kith-gen PROPERTIES
    EXPORT_NAME gen RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kith-gen PRIVATE kith_schema kith_bootstrap)
