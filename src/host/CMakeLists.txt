file(GLOB sources CONFIGURE_DEPENDS *.c)
if(app IN_LIST kith_modules)
    list(FILTER sources EXCLUDE REGEX /no_view.c$)
else()
    list(FILTER sources EXCLUDE REGEX /view.c$)
endif()

kith_add_library(host SOURCES ${sources})
target_compile_definitions(kith_host PRIVATE
    WITH_PHYSICS=$<TARGET_EXISTS:kith_physics> WITH_NET=$<TARGET_EXISTS:kith_net>
    WITH_APP=$<TARGET_EXISTS:kith_app>)
if(app IN_LIST kith_modules)
    # The app's private headers include SDL's.
    target_include_directories(kith_host PRIVATE ${kith_app_libraries_INCLUDE_DIRS})
endif()

# A packaged game links this ahead of kith::app, and so leaves the editor out.
if(kith_has_editor AND app IN_LIST kith_modules)
    add_library(kith_no_editor STATIC ../app/editor/no_editor.c)
    add_library(kith::no_editor ALIAS kith_no_editor)
    kith_library_settings(kith_no_editor)
    target_include_directories(kith_no_editor PRIVATE ${kith_app_libraries_INCLUDE_DIRS})
    target_link_libraries(kith_no_editor PRIVATE kith_app)
    set_target_properties(kith_no_editor PROPERTIES EXPORT_NAME no_editor)
    if(KITH_INSTALL)
        include(GNUInstallDirs)
        install(TARGETS kith_no_editor EXPORT kith-host)
    endif()
endif()
