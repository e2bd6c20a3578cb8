kith_add_tests(kith::core)
