kith_add_library(physics)
kith_add_module_schema(kith_physics physics.kith)
# Lets a square root be one instruction, in a vector too. The result is the same.
target_compile_options(kith_physics PRIVATE -fno-math-errno)
