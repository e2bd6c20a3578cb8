add_test(NAME layers_refused COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/refused.sh ${PROJECT_SOURCE_DIR})
