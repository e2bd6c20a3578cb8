kith_add_tests(kith::scene)
