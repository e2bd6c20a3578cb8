# A client for each release. None is ever edited: one that stops working is a broken promise.
file(GLOB clients CONFIGURE_DEPENDS client_*.c)
foreach(source ${clients})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    kith_strict(${name})
    kith_add_schema(${name} ${name}.kith)
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
target_link_libraries(client_0_1 PRIVATE kith::scene)
add_test(NAME compatibility_client_0_1 COMMAND client_0_1)
target_link_libraries(client_0_2 PRIVATE kith::host kith::cluster)
add_test(NAME compatibility_client_0_2
    COMMAND client_0_2 ${PROJECT_SOURCE_DIR}/tests/samples/release-0.2)

if(KITH_INSTALL)
    add_test(NAME compatibility_api COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/api.sh
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()
