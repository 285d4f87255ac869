# An outside project, built against the installed library by check.sh, which adds the sources.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

find_package(life_hpc 1 REQUIRED)
file(GLOB sources *.cpp)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE life_hpc::life_hpc)
endforeach()
