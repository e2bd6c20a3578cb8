kith_add_library(physics)
kith_add_module_schema(kith_physics physics.kith)
