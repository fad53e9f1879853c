cmake_minimum_required(VERSION 3.26)
project(combine LANGUAGES CXX)

add_subdirectory(../.. analogon)  # the path to a copy of analogon

add_executable(combine combine.cpp)
target_link_libraries(combine PRIVATE analogon::core)
