add_executable(life-hpc main.cpp)
target_link_libraries(life-hpc PRIVATE life_hpc_cli)
install(TARGETS life-hpc)
