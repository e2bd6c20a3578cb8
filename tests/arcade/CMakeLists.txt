kith_add_tests(kith::arcade kith::scene)
add_dependencies(arcade_building_test kith)
