find_package(benchmark REQUIRED)
add_executable(life-bench baselines.cpp main.cpp scaling.cpp)
target_link_libraries(life-bench PRIVATE life_hpc benchmark::benchmark fmt::fmt OpenMP::OpenMP_CXX)
