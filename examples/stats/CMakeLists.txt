cmake_minimum_required(VERSION 3.20)
project(app CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(ecbundle REQUIRED IMPORTED_TARGET ecbundle)
pkg_get_variable(ECBUNDLE ecbundle ecbundle)

set(src ${CMAKE_CURRENT_SOURCE_DIR}/stats.hpp ${CMAKE_CURRENT_SOURCE_DIR}/sum.cpp)
add_custom_command(OUTPUT bundles.cpp DEPENDS ${src} DEPFILE bundles.d VERBATIM
  COMMAND ${ECBUNDLE} generate -o bundles.cpp --depfile bundles.d ${src})
add_executable(app main.cpp ${src} bundles.cpp)
target_link_libraries(app PkgConfig::ecbundle)
