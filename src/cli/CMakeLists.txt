file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(kith ${sources})
kith_internal(kith)
target_link_libraries(kith PRIVATE kith::data)
