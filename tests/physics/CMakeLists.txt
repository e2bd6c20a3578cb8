kith_add_tests(kith::physics)
