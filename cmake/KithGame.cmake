# kith_add_game(TARGET ASSETS FOLDER [AS NAME]) makes an executable a game that calls kith_main. It
# links all of Kith, and finds FOLDER beside itself as NAME: the def's `assets`, "assets" by default.
#
# kith_package_game(TARGET) has the `package` target make an archive of such a game, for a machine
# that has no Kith. Call it once, after all else about the target has been said.

# A --game library calls the program's copy of Kith, so all of that is linked in and exported. The
# program's own names stay hidden, or the library would call those in place of its new ones.
function(kith_link_whole target)
    set_target_properties(${target} PROPERTIES
        ENABLE_EXPORTS ON C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    foreach(module host app net arcade physics scene data core)
        if(TARGET kith::${module})
            list(APPEND archives $<TARGET_FILE:kith::${module}>)
        endif()
    endforeach()
    target_link_options(${target} PRIVATE LINKER:--whole-archive ${archives} LINKER:--no-whole-archive)
    if(WIN32)
        target_link_options(${target} PRIVATE LINKER:--export-all-symbols)
    endif()
    target_link_libraries(${target} PRIVATE kith::host)
endfunction()

function(kith_add_game target)
    cmake_parse_arguments(given "" "ASSETS;AS" "" ${ARGN})
    if(NOT given_ASSETS OR given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: kith_add_game(TARGET ASSETS FOLDER [AS NAME])")
    endif()
    if(NOT given_AS)
        set(given_AS assets)
    endif()
    kith_link_whole(${target})
    get_filename_component(assets ${given_ASSETS} ABSOLUTE)
    file(GENERATE OUTPUT $<TARGET_FILE_DIR:${target}>/${given_AS} CONTENT "${assets}\n")
    set_target_properties(${target} PROPERTIES KITH_ASSETS ${assets} KITH_ASSETS_NAME ${given_AS})
endfunction()

# The same objects are linked again, with only as much of Kith as the game uses.
function(kith_add_packaged_program packaged target)
    add_executable(${packaged} $<TARGET_OBJECTS:${target}>)
    add_dependencies(${packaged} ${target})
    get_target_property(libraries ${target} LINK_LIBRARIES)
    target_link_libraries(${packaged} PRIVATE ${libraries})
    if(TARGET kith::no_editor)
        target_link_options(${packaged} PRIVATE
            LINKER:--whole-archive $<TARGET_FILE:kith::no_editor> LINKER:--no-whole-archive)
        target_link_libraries(${packaged} PRIVATE kith::no_editor)
    endif()
    foreach(property WIN32_EXECUTABLE INTERPROCEDURAL_OPTIMIZATION
            INTERPROCEDURAL_OPTIMIZATION_RELEASE INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO)
        get_target_property(chosen ${target} ${property})
        if(chosen)
            set_target_properties(${packaged} PROPERTIES ${property} ON)
        endif()
    endforeach()
    if(NOT WIN32)
        # Unlike RUNPATH, RPATH serves the libraries' own libraries too.
        target_link_options(${packaged} PRIVATE LINKER:--disable-new-dtags)
    endif()
    set(language C)
    if(CMAKE_CXX_COMPILER_LOADED)
        set(language CXX)
    endif()
    set_target_properties(${packaged} PROPERTIES
        LINKER_LANGUAGE ${language} OUTPUT_NAME ${target} INSTALL_RPATH $ORIGIN/lib
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/packaged)
endfunction()

function(kith_package_game target)
    get_target_property(assets ${target} KITH_ASSETS)
    get_target_property(assets_name ${target} KITH_ASSETS_NAME)
    if(NOT assets)
        message(FATAL_ERROR "kith_package_game(${target}) must come after kith_add_game(${target} ...)")
    endif()
    get_property(licences GLOBAL PROPERTY KITH_LICENCES)
    kith_add_packaged_program(${target}_packaged ${target})
    install(TARGETS ${target}_packaged RUNTIME DESTINATION .)
    install(CODE "
        set(program [==[$<TARGET_FILE:${target}_packaged>]==])
        set(assets [==[${assets}]==])
        set(assets_name [==[${assets_name}]==])
        set(licences [==[${licences}]==])
        set(for_windows [==[${WIN32}]==])
        include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KithPackage.cmake]==])")
    if(WIN32)
        install(FILES $<TARGET_RUNTIME_DLLS:${target}_packaged> DESTINATION .)
        set(CPACK_GENERATOR ZIP)
    else()
        set(CPACK_GENERATOR TGZ)
    endif()
    set(CPACK_STRIP_FILES ON)
    if(NOT CPACK_PACKAGE_FILE_NAME)
        set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME})
    endif()
    include(CPack)
endfunction()
