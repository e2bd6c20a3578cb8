pkg_check_modules(ENET REQUIRED IMPORTED_TARGET GLOBAL libenet)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

kith_add_library(net)
target_link_libraries(kith_net PUBLIC kith::core PRIVATE PkgConfig::ENET PkgConfig::SODIUM)
