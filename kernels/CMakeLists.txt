# The OpenCL sources are compiled in, so that the programs need no files once installed.
foreach(name spans transfer pass)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS gpu/${name}.cl)
    file(READ gpu/${name}.cl ${name}_source)
endforeach()
configure_file(gpu/sources.hpp.in gpu/sources.hpp @ONLY)

add_library(life_hpc_kernels OBJECT avx2.cpp avx512.cpp kernel.cpp portable.cpp reference.cpp
    chance/draws.cpp chance/reference_window.cpp
    compiler/avx512_life.cpp compiler/bases.cpp compiler/circuit.cpp compiler/compiler.cpp compiler/listing.cpp 
    compiler/machine_code.cpp compiler/synthesis.cpp gpu/program.cpp)
# Also under the sanitizers, where the search for circuits would else be most of the tests' time.
set_source_files_properties(compiler/synthesis.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_include_directories(life_hpc_kernels PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
target_link_libraries(life_hpc_kernels PRIVATE fmt::fmt)
target_include_directories(life_hpc_kernels SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
