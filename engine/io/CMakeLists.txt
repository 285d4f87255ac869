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

find_package(ZLIB REQUIRED)
target_sources(life_hpc PRIVATE
    patterns/builder.cpp
    patterns/layout.cpp
    patterns/read_macrocell.cpp
    patterns/read_plain.cpp
    patterns/read_rle.cpp
    patterns/reader.cpp
    patterns/text_input.cpp
    patterns/text_output.cpp
    patterns/writer.cpp)
target_link_libraries(life_hpc PRIVATE ZLIB::ZLIB)

find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)
target_sources(life_hpc PRIVATE pictures/counts.cpp pictures/encoding.cpp pictures/framing.cpp pictures/gif.cpp
    pictures/shading.cpp)
target_link_libraries(life_hpc PRIVATE PNG::PNG GIF::GIF)
