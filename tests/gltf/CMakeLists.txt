kith_add_tests(kith::scene)
add_dependencies(gltf_files_test kith)
add_dependencies(gltf_rigs_test kith)
