add_library(saves_game STATIC game.c)
kith_internal(saves_game)
target_link_libraries(saves_game PUBLIC kith::data test_support)
kith_add_tests(saves_game)
