pkg_check_modules(ODE REQUIRED IMPORTED_TARGET ode)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(kith-bench ${sources} ${PROJECT_SOURCE_DIR}/src/host/arguments.c)
kith_internal(kith-bench)
kith_add_schema(kith-bench creatures.kith)
target_link_libraries(kith-bench PRIVATE kith::physics kith::app PkgConfig::kith_physics_libraries)

find_path(ENTT_INCLUDE_DIR entt/entt.hpp
    HINTS ENV ENTT_ROOT ENV CONDA_PREFIX ${PROJECT_BINARY_DIR}/entt PATH_SUFFIXES include src)
if(ENTT_INCLUDE_DIR AND NOT KITH_SANITIZE)
    target_sources(kith-bench PRIVATE entt_contender.cpp)
    target_include_directories(kith-bench SYSTEM PRIVATE ${ENTT_INCLUDE_DIR})
    target_compile_definitions(kith-bench PRIVATE HAVE_ENTT)
endif()

# Not for its timings: the benchmark fails unless Kith and the bare arrays reach the same states.
add_test(NAME bench_sides_agree COMMAND kith-bench --size 300)

add_subdirectory(ordinary)
