add_library(cli_game MODULE game.c)
kith_strict(cli_game)
target_link_libraries(cli_game PRIVATE kith::game)

add_library(cli_newcomer MODULE newcomer.c)
kith_strict(cli_newcomer)
kith_add_schema(cli_newcomer newcomer.kith)
target_link_libraries(cli_newcomer PRIVATE kith::game)

add_library(cli_support INTERFACE)
target_link_libraries(cli_support INTERFACE kith::data)
target_compile_definitions(cli_support INTERFACE GAME="$<TARGET_FILE:cli_game>"
    NEWCOMER="$<TARGET_FILE:cli_newcomer>" WITH_APP=$<TARGET_EXISTS:kith_app>)
add_dependencies(cli_support kith cli_game cli_newcomer)
kith_add_tests(cli_support)
