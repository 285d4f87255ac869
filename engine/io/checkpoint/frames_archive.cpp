#include "engine/io/checkpoint/frames_archive.hpp"

#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/io/checkpoint/datasets.hpp"
#include "engine/io/checkpoint/format.hpp"
#include "engine/io/files/atomic_file.hpp"

namespace life_hpc::detail {
namespace {

hdf5::Shape stacked(hsize_t count, hdf5::Shape shape) {
    shape.insert(shape.begin(), count);
    return shape;
}

std::array<hsize_t, 3> offset_in_frame(hsize_t frame, const ChunkEntry& entry, const Rect& area) {
    const auto [y, x] = sector_offset({entry.row, entry.column % (1 << plane_shift)}, area);
    return {frame, y, x};
}

void write_description(hid_t file, const FramesHeader& header,
                       const std::vector<std::uint64_t>& generations) {
    // Signed where they fit, as a checkpoint's numbers are.
    const hid_t type = generations.back() <= INT64_MAX ? H5T_STD_I64LE : H5T_STD_U64LE;
    hdf5::write_table(file, "generations", type, {generations.size()}, generations.data());
    const std::array corner{header.cells.x, header.cells.y};
    hdf5::write_table(file, "corner", H5T_STD_I64LE, {corner.size()}, corner.data());
    hdf5::write_attribute(file, "format", frames_format_name);
    hdf5::write_attribute(file, "width", static_cast<std::uint64_t>(header.cells.width));
    hdf5::write_attribute(file, "height", static_cast<std::uint64_t>(header.cells.height));
    hdf5::write_attribute(file, "rule", header.model.rule.to_string());
    hdf5::write_attribute(file, "boundary", std::string(to_string(header.model.topology.boundary())));
    for (const auto& [name, value] : chance_attributes(header.model.randomness))
        hdf5::write_attribute(file, name, value);
}

}  // namespace

void write_frames(const std::filesystem::path& path, const FramesHeader& header, const FrameSource& frames) {
    const Rect& area = header.cells;
    AtomicFile output(path);
    try {
        const hdf5::Turn turn;
        hdf5::Handle file = hdf5::create_file(output.temporary_path());
        std::vector<hdf5::Handle> stacks;
        for (int plane = 0; plane < kernels::planes_for(header.model.rule.states()); ++plane)
            stacks.push_back(hdf5::create_chunked(file, name_in_plane("frames", plane).c_str(),
                                                  stacked(1, cells_shape(area)),
                                                  stacked(1, chunk_shape(area))));
        std::vector<std::uint64_t> generations;
        const auto make_room = [&](hsize_t count) {
            for (const hdf5::Handle& stack : stacks)
                hdf5::check(H5Dset_extent(stack, stacked(count, cells_shape(area)).data()));
        };
        frames({[&](const ChunkEntry& entry, std::span<const std::uint8_t> bytes) {
                    const auto offset = offset_in_frame(generations.size(), entry, area);
                    hdf5::check(H5Dwrite_chunk(stacks.at(entry.column >> plane_shift), H5P_DEFAULT, 0,
                                               offset.data(), bytes.size(), bytes.data()));
                    output.note_written(bytes.size());
                },
                [&](std::uint64_t generation) {
                    StopScope::check();
                    generations.push_back(generation);
                    make_room(generations.size() + 1);
                    return true;
                }});
        make_room(generations.size());
        for (hdf5::Handle& stack : stacks) stack.close();
        write_description(file, header, generations);
        file.close();
    } catch (const hdf5::Failure& failure) {
        throw ResourceError(fmt::format("cannot write {}: {}", path.string(), failure.what()));
    }
    output.commit();
}

void read_frames(const std::filesystem::path& path, const FramesHeader& header, const FrameSink& sink) {
    const Size size{header.cells.width, header.cells.height};
    const Rect area{0, 0, size.width, size.height};
    const std::int64_t chunk_width = tiles_per_chunk(size.width) * tile_side;
    try {
        const hdf5::Turn turn;
        const hdf5::Handle file = hdf5::open_file(path);
        const hdf5::Handle generations = hdf5::open_dataset(file, "generations");
        const hdf5::Shape count = hdf5::shape_of(generations);
        std::vector<hdf5::Handle> stacks;
        for (int plane = 0; plane < kernels::planes_for(header.model.rule.states()); ++plane) {
            stacks.push_back(hdf5::open_dataset(file, name_in_plane("frames", plane)));
            if (count.size() != 1 || hdf5::shape_of(stacks.back()) != stacked(count[0], cells_shape(area)))
                return;
        }
        std::vector<std::uint8_t> bytes;
        for (hsize_t frame = 0; frame < count[0]; ++frame) {
            for (ChunkEntry entry; std::int64_t{entry.row} * tile_side < size.height; ++entry.row) {
                for (entry.column = 0; entry.column * chunk_width < size.width; ++entry.column) {
                    for (int plane = 0; plane < std::ssize(stacks); ++plane, bytes.clear()) {
                        if (hdf5::append_stored_chunk(stacks[plane],
                                                      offset_in_frame(frame, entry, area).data(), bytes))
                            sink.chunk(in_plane(entry, plane), bytes);
                    }
                }
            }
            std::uint64_t generation = 0;
            hdf5::read_box(generations, H5T_NATIVE_UINT64, &frame, {1}, {1}, &generation);
            if (!sink.end(generation)) return;
        }
    } catch (const hdf5::Failure&) {
        // The caller finds frames missing, and says so.
    }
}

bool claims_to_be_checkpoint(const std::filesystem::path& path) {
    if (!is_checkpoint(path)) return false;
    try {
        const hdf5::Turn turn;
        return H5Aexists(hdf5::open_file(path), "format_version") > 0;
    } catch (const hdf5::Failure&) {
        return false;
    }
}

}  // namespace life_hpc::detail
