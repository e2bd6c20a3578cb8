# The add-on, as the archive that Blender's Preferences > Add-ons > Install takes.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kith_blender/*.py)
set(archive ${PROJECT_BINARY_DIR}/kith_blender.zip)
add_custom_command(OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip ${sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${sources})
add_custom_target(kith_blender ALL DEPENDS ${archive})

if(KITH_INSTALL)
    include(GNUInstallDirs)
    install(FILES ${archive} DESTINATION ${CMAKE_INSTALL_DATADIR}/kith)
endif()
