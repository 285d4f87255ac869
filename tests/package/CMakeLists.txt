# An outside project, built against the installed library by check.sh, which adds the README's example.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(life_hpc 1 REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE life_hpc::life_hpc)
