target_sources(life_hpc PRIVATE atomic_file.cpp)

set(HDF5_PREFER_PARALLEL OFF)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
target_sources(life_hpc PRIVATE
    checkpoint.cpp
    checkpoint_chunks.cpp
    checkpoint_format.cpp
    checkpoint_lock.cpp
    checkpoint_reader.cpp
    checkpoint_writer.cpp
    file_lock.cpp
    hdf5_handle.cpp
    zlib_codec.cpp)
target_include_directories(life_hpc SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS} ${ISAL_INCLUDE_DIR})
target_link_libraries(life_hpc PRIVATE ${HDF5_C_LIBRARIES} ${ISAL_LIBRARY})
