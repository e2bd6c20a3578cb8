add_library(app_support INTERFACE)
target_link_libraries(app_support INTERFACE kith::app PkgConfig::SDL)
add_dependencies(app_support kith)
pkg_check_modules(SDL REQUIRED IMPORTED_TARGET sdl2)
kith_add_tests(app_support)

# See tests/support/leaks.c.
get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
