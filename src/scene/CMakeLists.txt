kith_add_library(scene)
kith_add_module_schema(kith_scene animation/animation.kith)
# Lets gcc vectorise the loop over the clips' times. The results are the same.
set_source_files_properties(animation/clocks.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
