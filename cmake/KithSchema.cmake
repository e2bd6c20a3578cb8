# kith_add_schema(TARGET SCHEMA...) compiles each NAME.kith into TARGET, whose code, and whatever
# links it, can then include "NAME.kith.h".

# Its functions keep these policies, whatever release of CMake the game asks for.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

set(KITH_GEN "" CACHE FILEPATH "When cross-compiling: a kith-gen that was built for this machine")

function(kith_generate target schema folder)
    get_filename_component(schema ${schema} ABSOLUTE)
    get_filename_component(stem ${schema} NAME_WLE)
    set(generator kith::gen)
    if(KITH_GEN)
        set(generator ${KITH_GEN})
    endif()
    set(output ${folder}/${stem}.kith)
    add_custom_command(OUTPUT ${output}.c ${output}.h
        COMMAND ${generator} ${ARGN} ${schema} -o ${folder} --depfile ${output}.d
        DEPENDS ${schema} ${generator}
        DEPFILE ${output}.d
        COMMENT "Compiling ${stem}.kith"
        VERBATIM)
    target_sources(${target} PRIVATE ${output}.c ${output}.h)
    if(NOT CMAKE_C_COMPILER_LOADED)
        set_source_files_properties(${output}.c PROPERTIES LANGUAGE CXX)
    endif()
    # gcc's -O2 vectorises only the loops that leave no remainder, which a batch hook's may.
    set(gcc $<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>)
    target_compile_options(${target} PRIVATE
        $<$<AND:${gcc},$<NOT:$<CONFIG:Release,Debug>>>:-fvect-cost-model=dynamic>)
endfunction()

# A schema's loops run `update` hooks two or three times as fast where the compiler can inline those,
# which takes link-time optimisation. A library that is linked later, and a target that has set
# INTERPROCEDURAL_OPTIMIZATION either way, are left as they are.
function(kith_inline_hooks target)
    get_target_property(type ${target} TYPE)
    get_property(chosen TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION SET)
    if(chosen OR NOT type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
        return()
    endif()
    if(NOT DEFINED KITH_HAS_IPO)
        include(CheckIPOSupported)
        set(languages "")
        foreach(language C CXX)
            if(CMAKE_${language}_COMPILER_LOADED)
                list(APPEND languages ${language})
            endif()
        endforeach()
        check_ipo_supported(RESULT supported LANGUAGES ${languages})
        set(KITH_HAS_IPO ${supported} CACHE INTERNAL "")
    endif()
    foreach(build RELEASE RELWITHDEBINFO)
        get_property(chosen TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION_${build} SET)
        if(NOT chosen)
            set_property(TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION_${build} ${KITH_HAS_IPO})
        endif()
    endforeach()
endfunction()

function(kith_add_schema target)
    kith_inline_hooks(${target})
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/kith_generated/${target})
    foreach(schema ${ARGN})
        kith_generate(${target} ${schema} ${folder})
    endforeach()
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
    # Otherwise C takes a call of an operation that no behavior declares, until link time.
    target_compile_options(${target} PUBLIC
        $<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration>)
endfunction()

cmake_policy(POP)
