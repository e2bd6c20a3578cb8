pkg_check_modules(APP_LIBRARIES REQUIRED IMPORTED_TARGET sdl2 epoxy stb cglm openal)

kith_add_library(app)
target_link_libraries(kith_app PUBLIC kith::scene kith::arcade PRIVATE PkgConfig::APP_LIBRARIES)
