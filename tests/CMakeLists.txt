pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
kith_internal(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC kith::core PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared"
    KITH_COMMAND="$<TARGET_FILE:kith>")

# Makes a cmocka program of each *_test.c in the calling folder, linked to the given libraries.
# A file whose name has "threads" in it is also run under ThreadSanitizer.
function(kith_add_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources CONFIGURE_DEPENDS *_test.c)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        set(target ${folder}_${name})
        add_executable(${target} ${source})
        kith_internal(${target})
        set_target_properties(${target} PROPERTIES
            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
        target_link_libraries(${target} PRIVATE ${ARGN} test_support)
        add_test(NAME ${target} COMMAND ${target})
        set_tests_properties(${target} PROPERTIES TIMEOUT 300)
        if(name MATCHES threads)
            add_dependencies(thread_tests ${target})
        endif()
    endforeach()
endfunction()

add_custom_target(thread_tests)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file ${folders})
    get_filename_component(folder ${list_file} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
