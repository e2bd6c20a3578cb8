# What users build outside this tree is built here too, to be held to the project's warnings.
set(starter ${PROJECT_SOURCE_DIR}/games/starter)
add_executable(starter ${starter}/main.c ${starter}/rules.c)
kith_add_schema(starter ${starter}/game.kith)
kith_add_game(starter ASSETS ${starter})

add_executable(cxx_consumer cxx/consumer.cpp)
kith_add_schema(cxx_consumer cxx/lamp.kith)
target_link_libraries(cxx_consumer PRIVATE kith::physics kith::app kith::net)

foreach(target starter cxx_consumer)
    kith_strict(${target})
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()

if(KITH_INSTALL)
    foreach(way deb prefix fetch modules)
        add_test(NAME install_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ways.sh ${way}
            ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
        set_tests_properties(install_${way} PROPERTIES COST 90 TIMEOUT 600)
    endforeach()
endif()
