cmake_minimum_required(VERSION 3.22)
# C is enabled because FindHDF5 needs it.
project(life_hpc VERSION 1.0.0 DESCRIPTION "Exact Game of Life engine for huge boards" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(LIFE_HPC_TESTS "Build the tests (needs GoogleTest)" OFF)
option(LIFE_HPC_BENCHMARKS "Build the benchmarks (needs Google Benchmark)" OFF)
option(LIFE_HPC_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(LIFE_HPC_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wshadow -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict)  # GCC 12 raises it falsely inside std::string
endif()
if(LIFE_HPC_WERROR)
    add_compile_options(-Werror)
endif()
if(LIFE_HPC_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(apps)
if(LIFE_HPC_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
