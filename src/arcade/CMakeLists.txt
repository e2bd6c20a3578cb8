kith_add_library(arcade)
kith_add_module_schema(kith_arcade arcade.kith)
target_link_libraries(kith_arcade PUBLIC kith::data)
