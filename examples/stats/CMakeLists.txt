cmake_minimum_required(VERSION 3.20)
project(app CXX)

find_package(ecbundle REQUIRED)
add_executable(app main.cpp sum.cpp)
ecbundle_generate(app stats.hpp sum.cpp)
