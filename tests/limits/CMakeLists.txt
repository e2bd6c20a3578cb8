kith_add_tests(world_game kith::physics kith::net)

# A sanitizer's own address space would pass the cap.
if(KITH_SANITIZE)
    target_compile_definitions(limits_calls_test PRIVATE SANITIZED)
else()
    add_test(NAME limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/limits.sh $<TARGET_FILE:kith>)
    set_tests_properties(limits PROPERTIES COST 80 TIMEOUT 600)
endif()
