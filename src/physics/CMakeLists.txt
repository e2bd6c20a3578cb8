pkg_check_modules(ODE REQUIRED IMPORTED_TARGET ode)

kith_add_library(physics)
kith_add_module_schema(kith_physics physics.kith)
target_link_libraries(kith_physics PUBLIC kith::scene PRIVATE PkgConfig::ODE)
