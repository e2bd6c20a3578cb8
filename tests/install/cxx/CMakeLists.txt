# A project with no C in it.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
find_package(kith 0.2 REQUIRED COMPONENTS physics app net)

add_executable(consumer consumer.cpp)
target_compile_features(consumer PRIVATE cxx_std_20)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
kith_add_schema(consumer lamp.kith)
target_link_libraries(consumer PRIVATE kith::physics_shared kith::app_shared kith::net_shared)
