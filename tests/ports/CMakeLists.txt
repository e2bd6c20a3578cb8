# The other scripts here need MinGW, Wine or Emscripten, so `./dev ports` and `./dev windows` run them.
if(KITH_INSTALL)
    add_test(NAME ports_standard COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/standard.sh
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()

kith_add_tests()
target_sources(ports_no_sound_test PRIVATE ../../src/app/audio/defaults.c ../../src/app/audio/no_sound.c)
