pkg_check_modules(DATA_LIBRARIES REQUIRED IMPORTED_TARGET jansson yaml-0.1 libzstd)

kith_add_library(data)
target_link_libraries(kith_data PUBLIC kith::core PRIVATE PkgConfig::DATA_LIBRARIES)
