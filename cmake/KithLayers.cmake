# Fails for an include that points the wrong way. The build runs it, as
#   cmake -DSOURCE=src -P KithLayers.cmake
cmake_minimum_required(VERSION 3.21)

# A library may include only those that it lists.
set(core_uses "")
set(data_uses core)
set(schema_uses core)
set(scene_uses core data)
set(physics_uses core data scene)
set(arcade_uses core data)
set(net_uses core)
set(cluster_uses core data net)
set(app_uses core data scene arcade)
set(host_uses core data scene physics arcade net app)
set(cli_uses core data schema scene physics arcade net app host)

# A folder may include only those before it. `.` stands for the library's own top folder.
set(core_folders base os math reflect registry storage sim state rollback builtin)
set(data_folders document migration save replay)
set(schema_folders parse resolve emit . bootstrap)
set(scene_folders gltf graph meshes animation spatial level .)
set(physics_folders collision solver .)
set(arcade_folders .)
set(net_folders transport replication peers)
set(cluster_folders .)
set(app_folders canvas render raster software audio controls editor .)
set(host_folders .)
set(cli_folders .)

# Other libraries see a simulation through one header. What comes before storage/ knows of none.
set(closed "^core/(storage|sim|state|rollback|builtin)/")
set(gate core/sim/plugin.h)

# Each is `FILE > HEADER`, as regular expressions.
set(exceptions
    "^data/save/columns_[a-z_]+\\.[ch] > core/"      # saves read and write columns directly
    "^net/peers/[^ ]* > (data|scene)/"               # replication builds without them
    "^app/(controls|editor)/[^ ]* > app/app\\.h"     # they are methods of the app's one struct
    "^schema/bootstrap/main\\.c > cli/commands\\.h") # kith-gen is `kith gen` alone

function(find_layer path library_out rank_out)
    string(REPLACE "/" ";" parts ${path})
    list(GET parts 0 library)
    list(GET parts 1 folder)
    if(folder MATCHES "\\.")
        set(folder .)
    endif()
    list(FIND ${library}_folders ${folder} rank)
    set(${library_out} ${library} PARENT_SCOPE)
    set(${rank_out} ${rank} PARENT_SCOPE)
endfunction()

function(check_include file library rank header)
    foreach(exception ${exceptions})
        if("${file} > ${header}" MATCHES "${exception}")
            return()
        endif()
    endforeach()
    find_layer(${header} other other_rank)
    if(other STREQUAL library AND other_rank GREATER rank)
        message(SEND_ERROR "${file} includes ${header}, which is in a later layer")
    elseif(NOT other STREQUAL library AND NOT other IN_LIST ${library}_uses)
        message(SEND_ERROR "${file} includes ${header}, from a library that ${library} may not use")
    elseif(NOT other STREQUAL library AND header MATCHES "${closed}" AND NOT header STREQUAL gate)
        message(SEND_ERROR "${file} includes ${header}, which is private to the core; use ${gate}")
    endif()
endfunction()

set(system_headers "unistd|fcntl|pthread|dlfcn|dirent|iconv|locale|poll|windows|sys/[a-z]+")
get_filename_component(SOURCE ${SOURCE} ABSOLUTE)
file(GLOB_RECURSE files RELATIVE ${SOURCE} ${SOURCE}/*.[ch] ${SOURCE}/*.cpp)
foreach(file ${files})
    find_layer(${file} library rank)
    if(rank LESS 0)
        message(SEND_ERROR "${file} is in a folder that KithLayers.cmake does not list")
    endif()
    file(STRINGS ${SOURCE}/${file} lines REGEX "^#include")
    foreach(line ${lines})
        if(line MATCHES "\"([a-z]+/[^\"]+)\"")
            check_include(${file} ${library} ${rank} ${CMAKE_MATCH_1})
        elseif(line MATCHES "\"\\.\\.")
            message(SEND_ERROR "${file} has a relative include; name the header from src/")
        elseif(line MATCHES "<(${system_headers})\\.h>" AND NOT file MATCHES "^core/os/")
            message(SEND_ERROR "${file} has `${line}`, but system calls belong in core/os/")
        endif()
    endforeach()
endforeach()
