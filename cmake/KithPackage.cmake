# Runs as a game is packaged. kith_package_game sets `program`, `assets`, `assets_name`,
# `for_windows` and `licences`, which has a name before each file.
cmake_policy(VERSION 3.21)

set(package ${CMAKE_INSTALL_PREFIX})

# The asset root may be the project's own folder, so what only its author needs is left behind.
set(left_behind "^\\." "~$" "^CMake" "^README" "\\.(c|cc|cpp|h|hpp|kith|cmake|blend[0-9]*)$")
# A game might read one of these, so its author is told.
set(left_with_notice "\\.(key|sav|replay|gz|zip)$")

function(kith_copy_assets from to)
    string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${from}")
    file(GLOB names RELATIVE "${from}" "${pattern}/*")
    foreach(rule IN LISTS left_behind)
        list(FILTER names EXCLUDE REGEX "${rule}")
    endforeach()
    foreach(name IN LISTS names)
        if(name MATCHES "${left_with_notice}")
            message(NOTICE "${from}/${name} is left out; to ship it, give it an install(FILES) rule")
        elseif(NOT IS_DIRECTORY "${from}/${name}")
            file(MAKE_DIRECTORY "${to}")
            file(COPY_FILE "${from}/${name}" "${to}/${name}")
        elseif(NOT EXISTS "${from}/${name}/CMakeCache.txt")
            kith_copy_assets("${from}/${name}" "${to}/${name}")
        endif()
    endforeach()
endfunction()

function(kith_copy_shared_libraries)
    # Every desktop has these, and they must be its own, to suit its drivers and its sound server.
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
        PRE_EXCLUDE_REGEXES
            "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so"
            "^lib(GL|EGL|GLX|OpenGL|drm|gbm|asound|pulse|dbus-1)\\.so"
            "^lib(X11|Xext|Xcursor|Xi|Xfixes|Xrandr|xcb|xkbcommon|wayland-[a-z]+)\\.so")

    file(MAKE_DIRECTORY "${package}/lib")
    foreach(library IN LISTS libraries)
        get_filename_component(name "${library}" NAME)
        file(REAL_PATH "${library}" real)
        file(COPY_FILE "${real}" "${package}/lib/${name}")

        # Debian lists some libraries under /lib and some under /usr/lib, which are one folder.
        get_filename_component(real_name "${real}" NAME)
        execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
        string(REGEX MATCH "^[^:]+" owner "${owner}")
        if(owner AND EXISTS /usr/share/doc/${owner}/copyright)
            file(COPY_FILE /usr/share/doc/${owner}/copyright "${package}/licences/${owner}.txt")
        else()
            message(WARNING "No Debian package holds ${real}; add its licence to the archive yourself")
        endif()
    endforeach()
endfunction()

kith_copy_assets("${assets}" "${package}/${assets_name}")
file(MAKE_DIRECTORY "${package}/licences")
if(NOT for_windows)
    kith_copy_shared_libraries()
endif()

while(licences)
    list(POP_FRONT licences name file)
    if(EXISTS "${file}")
        file(COPY_FILE "${file}" "${package}/licences/${name}.txt")
    else()
        message(WARNING "There is no ${file}; add the licence of ${name} to the archive yourself")
    endif()
endwhile()

# Debian's files give the longer licences by name alone.
file(GLOB texts "${package}/licences/*.txt")
foreach(text IN LISTS texts)
    file(READ "${text}" content)
    string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" cited "${content}")
    foreach(file IN LISTS cited)
        get_filename_component(name ${file} NAME)
        if(EXISTS ${file})
            file(COPY_FILE ${file} "${package}/licences/${name}.txt")
        endif()
    endforeach()
endforeach()
