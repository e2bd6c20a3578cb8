kith_add_library(scene)
target_link_libraries(kith_scene PUBLIC kith::data)
