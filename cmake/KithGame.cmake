# kith_add_game(TARGET ASSETS FOLDER [AS NAME]) makes an executable a game that calls kith_main. It
# links all of Kith, and finds FOLDER beside itself as NAME: the def's `assets`, "assets" by default.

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
    target_link_libraries(${target} PRIVATE
        -Wl,--whole-archive ${archives} -Wl,--no-whole-archive kith::host)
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
endfunction()
