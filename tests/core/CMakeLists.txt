kith_add_tests(kith::data)
