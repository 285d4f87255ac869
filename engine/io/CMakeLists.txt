target_sources(life_hpc PRIVATE atomic_file.cpp)
