# A project as release 0.1 took it, with C names that later releases generate too.
cmake_minimum_required(VERSION 3.8)
project(crates LANGUAGES C)
find_package(kith 0.1 REQUIRED COMPONENTS physics arcade)

add_executable(crates crates.c)
kith_add_schema(crates crates.kith)
target_link_libraries(crates PRIVATE kith::physics kith::arcade)
