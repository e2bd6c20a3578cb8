# Install rules, the CMake package, pkg-config files and the .deb. All of it can be moved whole.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kith)
set(licence_folder ${CMAKE_INSTALL_DATADIR}/kith/licences) # not in doc/, which a system may empty
set(staging ${PROJECT_BINARY_DIR}/package)

install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
while(kith_licences)
    list(POP_FRONT kith_licences name file)
    install(FILES ${file} DESTINATION ${licence_folder} RENAME ${name}.txt OPTIONAL)
endwhile()

install(TARGETS kith_headers EXPORT kith-core INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS kith-gen EXPORT kith-core DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kith)

file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})

function(kith_install_pkg_config name libraries)
    list(TRANSFORM kith_${name}_needs PREPEND kith- OUTPUT_VARIABLE requires)
    list(JOIN requires " " requires)
    list(JOIN kith_${name}_packages " " packages)
    configure_file(cmake/kith.pc.in ${staging}/kith-${name}.pc @ONLY)
    install(FILES ${staging}/kith-${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

foreach(module ${kith_modules})
    install(TARGETS kith_${module} EXPORT kith-${module})
    if(TARGET kith_${module}_shared)
        install(TARGETS kith_${module}_shared EXPORT kith-${module})
    endif()
    install(EXPORT kith-${module} NAMESPACE kith:: DESTINATION ${package_folder})
    if(module STREQUAL core)
        kith_install_pkg_config(core "-L\${libdir} -lkith_core -pthread -lm")
    elseif(module STREQUAL app AND kith_has_editor)
        kith_install_pkg_config(app "-L\${libdir} -lkith_app\nLibs.private: -lstdc++")
    else()
        kith_install_pkg_config(${module} "-L\${libdir} -lkith_${module}")
    endif()
    string(APPEND module_calls "kith_import_module(${module} "
        "\"${kith_${module}_needs}\" \"${kith_${module}_packages}\")\n")
    list(APPEND debian_packages ${kith_${module}_debian})
endforeach()

if(TARGET kith)
    install(TARGETS kith kith_game EXPORT kith-core ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR})
    kith_install_pkg_config(game "")
endif()

file(RELATIVE_PATH to_licences ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/kith
    ${CMAKE_INSTALL_FULL_DATADIR}/kith/licences)
configure_file(cmake/kith-config.cmake.in ${staging}/kith-config.cmake @ONLY)
write_basic_package_version_file(${staging}/kith-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${staging}/kith-config.cmake ${staging}/kith-config-version.cmake
    cmake/KithSchema.cmake cmake/KithGame.cmake cmake/KithPackage.cmake
    DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL AND NOT WIN32)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The Kith authors")
    set(CPACK_PACKAGE_DESCRIPTION
        "Static and shared libraries, headers, the kith command, and the manual.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS pkg-config ${debian_packages})
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, build-essential")
    if(app IN_LIST kith_modules)
        string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libgl1, libegl1")
    endif()
    include(CPack)
endif()
