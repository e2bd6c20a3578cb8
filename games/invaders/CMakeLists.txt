add_executable(invaders main.c director.c fighters.c)
kith_strict(invaders)
kith_add_schema(invaders invaders.kith)
kith_add_game(invaders ASSETS assets AS invaders-assets)
