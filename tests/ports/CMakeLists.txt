# The other scripts here need MinGW, Wine or Emscripten, so `./dev ports` and `./dev windows` run them.
if(KITH_INSTALL)
    add_test(NAME ports_standard COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/standard.sh
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
endif()
