find_package(GTest REQUIRED)
include(GoogleTest)

# The tests' own code is not hot, and optimising it would take longer than running it.
add_compile_options(-O0)

add_library(test_support STATIC support/files.cpp support/gif_player.cpp support/naive_automaton.cpp support/naive_chance.cpp support/naive_life.cpp
    support/process.cpp)
target_compile_definitions(test_support PUBLIC
    LIFE_HPC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" LIFE_HPC_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(test_support PUBLIC life_hpc fmt::fmt OpenMP::OpenMP_CXX GTest::gtest PRIVATE GIF::GIF)

set_target_properties(test_support PROPERTIES UNITY_BUILD ON)
set_source_files_properties(support/naive_automaton.cpp support/naive_chance.cpp support/naive_life.cpp PROPERTIES COMPILE_OPTIONS -O3)

function(life_hpc_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support GTest::gtest_main)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    # Tests run side by side, where OpenMP threads that spin would starve each other.
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES TIMEOUT 300 ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

life_hpc_test(engine_test engine/automata_test.cpp engine/batch_test.cpp engine/cells_test.cpp engine/chance_test.cpp engine/circuit_test.cpp
    engine/compiler_test.cpp engine/draws_test.cpp engine/emulated_avx512.cpp engine/hashlife_test.cpp engine/hashlife_threads_test.cpp engine/job_test.cpp
    engine/run_test.cpp engine/simulation_test.cpp engine/sleeping_test.cpp engine/stepping_test.cpp engine/streams_test.cpp)
target_link_options(engine_test PRIVATE LINKER:--wrap=mprotect)
set_source_files_properties(engine/emulated_avx512.cpp PROPERTIES COMPILE_OPTIONS "-Wno-psabi;-O1")

if(CMAKE_CROSSCOMPILING)
    return()  # an emulator runs these tests, but not the programs that the others start
endif()

life_hpc_test(analysis_test analysis/census_test.cpp analysis/growth_test.cpp analysis/identify_test.cpp analysis/search_test.cpp analysis/sums_test.cpp)

life_hpc_test(cli_test cli/answers_test.cpp cli/chance_test.cpp cli/cluster_test.cpp cli/frames_test.cpp cli/hashlife_test.cpp cli/interruption_test.cpp cli/earlier_work_test.cpp cli/losses_test.cpp
    cli/run_test.cpp cli/release_test.cpp cli/states_test.cpp cli/building_test.cpp cli/showing_test.cpp)
target_link_libraries(cli_test PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(cli_test life-hpc life-hpc-mpi)

add_library(faulty_driver MODULE gpu/faulty_driver.cpp)
target_link_libraries(faulty_driver PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(faulty_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
life_hpc_test(gpu_test gpu/command_test.cpp gpu/stepping_test.cpp)
target_compile_definitions(gpu_test PRIVATE FAULTY_DRIVER="$<TARGET_FILE:faulty_driver>")
add_dependencies(gpu_test faulty_driver life-hpc life-hpc-mpi)

life_hpc_test(classroom_test classroom/assignments_test.cpp classroom/files_test.cpp classroom/marking_test.cpp)
add_dependencies(classroom_test life-classroom)
life_hpc_test(checkpoint_test io/atomic_file_test.cpp io/checkpoint_test.cpp)
target_link_libraries(checkpoint_test PRIVATE TBB::tbb)
target_include_directories(checkpoint_test SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
target_link_options(checkpoint_test PRIVATE LINKER:--wrap=fcntl)

life_hpc_test(formats_test io/arrays_test.cpp io/grid_reading_test.cpp io/pattern_reading_test.cpp
    io/pattern_exchange_test.cpp io/notes_test.cpp io/pictures_test.cpp io/rule_test.cpp io/states_test.cpp)
target_link_libraries(formats_test PRIVATE PNG::PNG ZLIB::ZLIB)

# Another build links this. Here it gets the compiler's warnings and clang-tidy.
add_library(compiled_only OBJECT fuzz/fuzz_patterns.cpp)
target_link_libraries(compiled_only PRIVATE life_hpc ZLIB::ZLIB)

add_test(NAME Layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers/check.sh ${PROJECT_SOURCE_DIR})

if(NOT LIFE_HPC_SANITIZE)
    add_test(NAME Package/Installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    add_test(NAME Package/Debian COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/debian.sh ${PROJECT_BINARY_DIR})
    # Both write the build folder's install manifest.
    set_tests_properties(Package/Installed Package/Debian PROPERTIES RESOURCE_LOCK install SKIP_RETURN_CODE 77)

    # One binary must run on processors without AVX2, and without AVX-512.
    find_program(QEMU qemu-x86_64)
    if(QEMU AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
        foreach(processor Nehalem Haswell)
            add_test(NAME Kernels/${processor} COMMAND ${QEMU} -cpu ${processor} $<TARGET_FILE:engine_test>
                --gtest_filter=*All512*:*SmallerThanAPass*:*BirthsBeyond*:*Together*:KnownAnswers.Meth*-*reference:*emulated*)
            set_tests_properties(Kernels/${processor} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
        endforeach()
    endif()
endif()
