kith_add_library(arcade)
kith_add_module_schema(kith_arcade arcade.kith)
