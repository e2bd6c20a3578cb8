file(GLOB sources CONFIGURE_DEPENDS *.c)
if(app IN_LIST kith_modules)
    list(FILTER sources EXCLUDE REGEX /no_view.c$)
else()
    list(FILTER sources EXCLUDE REGEX /view.c$)
endif()

kith_add_library(host SOURCES ${sources})
target_compile_definitions(kith_host PRIVATE
    WITH_PHYSICS=$<TARGET_EXISTS:kith_physics> WITH_NET=$<TARGET_EXISTS:kith_net>)
if(app IN_LIST kith_modules)
    # The app's private headers include SDL's.
    target_include_directories(kith_host PRIVATE ${kith_app_libraries_INCLUDE_DIRS})
endif()
