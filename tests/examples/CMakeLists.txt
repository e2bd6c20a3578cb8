# Each of the manual's examples is compiled as a game would be, and checks its own result.
set(folder ${PROJECT_SOURCE_DIR}/docs/examples)
file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
file(GLOB schemas CONFIGURE_DEPENDS ${folder}/*.kith)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    kith_strict(example_${name})
    set_target_properties(example_${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_link_libraries(example_${name} PRIVATE kith::physics kith::net kith::app)
    if(${folder}/${name}.kith IN_LIST schemas)
        kith_add_schema(example_${name} ${folder}/${name}.kith)
    endif()
    add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${folder})
    set_tests_properties(example_${name} PROPERTIES
        TIMEOUT 120 ENVIRONMENT SDL_VIDEODRIVER=offscreen)
endforeach()

# It opens OpenGL; see tests/support/leaks.c.
set_property(TEST example_arcade APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
