file(GLOB sources CONFIGURE_DEPENDS *.c physics/*.c)
add_executable(kith-bench ${sources} ${PROJECT_SOURCE_DIR}/src/host/arguments.c)
kith_internal(kith-bench)
kith_add_schema(kith-bench creatures.kith)
target_link_libraries(kith-bench PRIVATE kith::physics kith::app)

find_path(ENTT_INCLUDE_DIR entt/entt.hpp
    HINTS ENV ENTT_ROOT ENV CONDA_PREFIX ${PROJECT_BINARY_DIR}/entt PATH_SUFFIXES include src)
if(ENTT_INCLUDE_DIR AND NOT KITH_SANITIZE)
    target_sources(kith-bench PRIVATE entt_contender.cpp)
    target_include_directories(kith-bench SYSTEM PRIVATE ${ENTT_INCLUDE_DIR})
    target_compile_definitions(kith-bench PRIVATE HAVE_ENTT)
endif()
target_link_libraries(kith-bench PRIVATE kith::net)

find_package(Jolt QUIET CONFIG HINTS $ENV{JOLT_ROOT} $ENV{CONDA_PREFIX} ${PROJECT_BINARY_DIR}/jolt)
if(Jolt_FOUND AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT KITH_SANITIZE)
    # A target of its own keeps Jolt's compiler flags from Kith's side. The package is Jolt's
    # Distribution build, which has neither its profiler nor its debug renderer.
    add_library(jolt_engine OBJECT physics/jolt_engine.cpp)
    kith_strict(jolt_engine)
    target_link_libraries(jolt_engine PRIVATE Jolt::Jolt kith_headers)
    target_compile_options(jolt_engine PRIVATE -UJPH_PROFILE_ENABLED -UJPH_DEBUG_RENDERER)
    target_link_libraries(kith-bench PRIVATE jolt_engine)
    target_compile_definitions(kith-bench PRIVATE HAVE_JOLT)
endif()

# Not for its timings: the benchmark fails unless Kith and the bare arrays reach the same states.
add_test(NAME bench_sides_agree COMMAND kith-bench --size 300)

add_subdirectory(ordinary)
