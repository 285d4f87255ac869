add_library(life_hpc_kernels OBJECT avx2.cpp avx512.cpp kernel.cpp portable.cpp reference.cpp)
target_include_directories(life_hpc_kernels PRIVATE ${PROJECT_SOURCE_DIR})
