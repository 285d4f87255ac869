add_library(life_hpc STATIC
    board.cpp
    cycle_search.cpp
    grid.cpp
    measure.cpp
    memory.cpp
    pacer.cpp
    rule.cpp
    sampling.cpp
    simulation.cpp
    soup.cpp
    stepping/awake_chunk.cpp
    stepping/blocking.cpp
    stepping/cover.cpp
    stepping/live_places.cpp
    stepping/schedule.cpp
    stepping/stepper.cpp
    stepping/tile_reader.cpp
    stepping/together.cpp
    stepping/wake_map.cpp
    stepping/worker.cpp
    stepping/zone.cpp
    tbb_arena.cpp
    tile_pool.cpp
    $<TARGET_OBJECTS:life_hpc_kernels>)
add_library(life_hpc::life_hpc ALIAS life_hpc)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_compile_features(life_hpc PUBLIC cxx_std_20)
target_include_directories(life_hpc
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(life_hpc SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(life_hpc PRIVATE OpenMP::OpenMP_CXX fmt::fmt TBB::tbb)

add_subdirectory(io)
