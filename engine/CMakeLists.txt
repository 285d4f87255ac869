add_library(life_hpc STATIC
    base/affinity.cpp
    base/format.cpp
    base/memory.cpp
    base/message.cpp
    base/pipeline.cpp
    base/stopping.cpp
    base/text_decoder.cpp
    base/threads.cpp
    model/model.cpp
    model/rule.cpp
    model/rule_reader.cpp
    model/rule_text.cpp
    model/topology.cpp
    board/band.cpp
    board/board.cpp
    board/cells.cpp
    board/expansion.cpp
    board/measure.cpp
    board/quadtree.cpp
    board/soup.cpp
    board/squares.cpp
    board/tile_map.cpp
    board/tile_pool.cpp
    board/tile_reader.cpp
    backends/pacer.cpp
    backends/plane_switcher.cpp
    backends/sampling.cpp
    backends/table.cpp
    backends/universe.cpp
    backends/hashlife/futures.cpp
    backends/hashlife/garbage.cpp
    backends/hashlife/hashlife.cpp
    backends/tiles/halo.cpp
    backends/tiles/recurrence.cpp
    backends/tiles/single_stepper.cpp
    backends/tiles/stepper.cpp
    backends/tiles/tile_writer.cpp
    backends/tiles/together.cpp
    backends/tiles/worker.cpp
    backends/tiles/workers.cpp
    backends/tiles/dense/schedule.cpp
    backends/tiles/dense/strip_runner.cpp
    backends/tiles/plan/change_map.cpp
    backends/tiles/plan/live_places.cpp
    backends/tiles/plan/patch.cpp
    backends/tiles/plan/plan.cpp
    backends/tiles/sparse/island_cache.cpp
    backends/tiles/sparse/islands.cpp
    backends/tiles/sparse/patch_buffer.cpp
    backends/tiles/sparse/sparse_stepper.cpp
    analysis/cycle_search.cpp
    analysis/bitmaps/bitmap.cpp
    analysis/bitmaps/bitmap_stepper.cpp
    analysis/bitmaps/cluster_reader.cpp
    analysis/objects/apgcode.cpp
    analysis/objects/ash.cpp
    analysis/objects/catalogue.cpp
    analysis/objects/clusters.cpp
    analysis/objects/counts.cpp
    analysis/objects/foreground.cpp
    analysis/objects/groups.cpp
    analysis/objects/large_clusters.cpp
    analysis/objects/object_names.cpp
    analysis/objects/parts.cpp
    analysis/objects/periodic_object.cpp
    analysis/objects/soup_stepper.cpp
    io/checkpoint/checkpoint.cpp
    io/checkpoint/chunks.cpp
    io/checkpoint/datasets.cpp
    io/checkpoint/format.cpp
    io/checkpoint/frames_archive.cpp
    io/checkpoint/frames_file.cpp
    io/checkpoint/hdf5_handle.cpp
    io/checkpoint/lock.cpp
    io/checkpoint/reader.cpp
    io/checkpoint/stored_cells.cpp
    io/checkpoint/stored_tree.cpp
    io/checkpoint/writer.cpp
    io/checkpoint/zlib_codec.cpp
    io/files/atomic_file.cpp
    io/files/file_lock.cpp
    io/files/growing_file.cpp
    io/files/journal.cpp
    io/files/series_file.cpp
    io/patterns/builder.cpp
    io/patterns/layout.cpp
    io/patterns/preamble.cpp
    io/patterns/reader.cpp
    io/patterns/writer.cpp
    io/patterns/arrays/raster.cpp
    io/patterns/arrays/read_netpbm.cpp
    io/patterns/arrays/read_npy.cpp
    io/patterns/arrays/read_png.cpp
    io/patterns/arrays/write_dense.cpp
    io/patterns/drawings/grid_heading.cpp
    io/patterns/drawings/grid_scanner.cpp
    io/patterns/drawings/grid_survey.cpp
    io/patterns/drawings/legend.cpp
    io/patterns/drawings/read_grid.cpp
    io/patterns/drawings/read_points.cpp
    io/patterns/golly/read_macrocell.cpp
    io/patterns/golly/read_plain.cpp
    io/patterns/golly/read_rle.cpp
    io/patterns/golly/write_macrocell.cpp
    io/patterns/golly/write_rle.cpp
    io/pictures/counts.cpp
    io/pictures/framing.cpp
    io/pictures/gif.cpp
    io/pictures/png.cpp
    io/pictures/shading.cpp
    io/pictures/viewfinder.cpp
    io/text/byte_input.cpp
    io/text/stats_file.cpp
    io/text/text_input.cpp
    io/text/text_output.cpp
    run/census.cpp
    run/file_names.cpp
    run/identify.cpp
    run/run_state.cpp
    run/saving.cpp
    run/simulation.cpp
    run/sources.cpp
    job/animation_output.cpp
    job/board_outputs.cpp
    job/checkpoint_output.cpp
    job/frames_output.cpp
    job/job.cpp
    job/resuming.cpp
    job/stats_output.cpp
    batch/search.cpp
    batch/soup_runner.cpp
    batch/sums_files.cpp
    batch/sweep.cpp
    batch/sweep_file.cpp
    batch/sweep_sums.cpp
    batch/sweeper.cpp
    $<TARGET_OBJECTS:life_hpc_kernels>)
add_library(life_hpc::life_hpc ALIAS life_hpc)

# Each layer is compiled as one file: most of the time would otherwise go to reading the same headers again.
set_target_properties(life_hpc PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
get_target_property(sources life_hpc SOURCES)
list(FILTER sources INCLUDE REGEX "cpp$")
foreach(source ${sources})
    string(REGEX MATCH "^(backends/[a-z]+/|io/[a-z]+/|[a-z]+/)" layer ${source})
    string(MAKE_C_IDENTIFIER ${layer} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

target_compile_features(life_hpc PUBLIC cxx_std_20)
target_include_directories(life_hpc
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(life_hpc SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS} ${CRYPTO_INCLUDE_DIR} ${ISAL_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(life_hpc PRIVATE
    OpenMP::OpenMP_CXX fmt::fmt TBB::tbb ${HDF5_C_LIBRARIES} ${CRYPTO_LIBRARY} ${ISAL_LIBRARY} GIF::GIF Iconv::Iconv PNG::PNG ZLIB::ZLIB)
target_compile_definitions(life_hpc PRIVATE ZLIB_CONST)
