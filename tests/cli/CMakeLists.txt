add_library(cli_game MODULE game.c)
kith_strict(cli_game)
target_link_libraries(cli_game PRIVATE kith::game)

foreach(game cli_newcomer cli_unfinished)
    add_library(${game} MODULE newcomer.c)
    kith_strict(${game})
    kith_add_schema(${game} newcomer.kith)
    target_link_libraries(${game} PRIVATE kith::game)
endforeach()
target_compile_definitions(cli_unfinished PRIVATE UNFINISHED)

add_library(cli_support INTERFACE)
target_link_libraries(cli_support INTERFACE kith::data)
target_compile_definitions(cli_support INTERFACE GAME="$<TARGET_FILE:cli_game>"
    NEWCOMER="$<TARGET_FILE:cli_newcomer>" UNFINISHED="$<TARGET_FILE:cli_unfinished>"
    WITH_APP=$<TARGET_EXISTS:kith_app>)
add_dependencies(cli_support kith cli_game cli_newcomer cli_unfinished)
kith_add_tests(cli_support)
