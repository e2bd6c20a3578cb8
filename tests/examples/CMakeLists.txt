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

# The pages themselves, which one build is enough for.
if(KITH_SANITIZE)
    return()
endif()
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/README.md)
set(generated ${PROJECT_BINARY_DIR}/include)
add_test(NAME manual_links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.sh ${generated} ${pages})

# The tutorial's blocks are additions to a game, and tests/install follows them.
list(FILTER pages EXCLUDE REGEX "/(tutorial|performance)\\.md$")
add_test(NAME manual_snippets COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/snippets.sh
    ${CMAKE_C_COMPILER} $<TARGET_FILE:kith> ${generated} ${pages})
