kith_add_library(scene)
