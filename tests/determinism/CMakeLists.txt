add_executable(swarm swarm.c playground.c puppet.c)
kith_internal(swarm)
kith_add_schema(swarm swarm.kith)
target_link_libraries(swarm PRIVATE kith::physics)
set_target_properties(swarm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# It makes its own builds, so a sanitizer would add nothing.
if(NOT KITH_SANITIZE)
    add_test(NAME determinism COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare.sh
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} $<TARGET_FILE:swarm>)
    set_tests_properties(determinism PROPERTIES COST 100 TIMEOUT 600)
endif()
