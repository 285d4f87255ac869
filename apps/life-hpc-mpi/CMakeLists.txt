add_executable(life-hpc-mpi main.cpp messages.cpp world.cpp)
target_link_libraries(life-hpc-mpi PRIVATE life_hpc_cli MPI::MPI_CXX)
install(TARGETS life-hpc-mpi COMPONENT mpi)
set_target_properties(life-hpc-mpi PROPERTIES UNITY_BUILD ON)
