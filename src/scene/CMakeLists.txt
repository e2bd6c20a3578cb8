kith_add_library(scene)
kith_add_module_schema(kith_scene animation/animation.kith)
