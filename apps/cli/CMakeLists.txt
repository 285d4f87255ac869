file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(life_hpc_cli STATIC ${sources})
set_target_properties(life_hpc_cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # as long as all the others
target_compile_definitions(life_hpc_cli PRIVATE LIFE_HPC_VERSION="${PROJECT_VERSION}")
target_link_libraries(life_hpc_cli
    PUBLIC life_hpc fmt::fmt OpenMP::OpenMP_CXX
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
# Nothing here is hot, and this halves the time to the first run.
target_compile_options(life_hpc_cli PRIVATE $<$<CONFIG:Release>:-O1>)
