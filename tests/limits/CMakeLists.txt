# A sanitizer's own address space would pass the cap.
if(NOT KITH_SANITIZE)
    add_test(NAME limits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/limits.sh $<TARGET_FILE:kith>)
    set_tests_properties(limits PROPERTIES COST 80 TIMEOUT 600)
endif()
