
#include "engine/base/format.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/format.hpp"
#include "engine/io/checkpoint/zlib_codec.hpp"
#include "engine/io/files/atomic_file.hpp"

namespace life_hpc::detail {
namespace {

namespace fs = std::filesystem;
using hdf5::check;
using hdf5::Handle;

/// HDF5 seeks, so it cannot write to a pipe or a device.
const fs::path& regular_or_absent(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_other(path, ignored))
        refuse("cannot write {}: a checkpoint must be a regular file", path.string());
    return path;
}

/// Without times, the same run gives the same bytes.
Handle creation_properties(hid_t kind) {
    Handle properties(H5Pcreate(kind), H5Pclose);
    check(H5Pset_obj_track_times(properties, false));
    return properties;
}

Handle create_file(const fs::path& path) {
    // In the 1.10 format all of HDF5's own structures have checksums, so it never follows a damaged pointer.
    const Handle access = hdf5::file_access();
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    // That leaves out large attributes once they move from the root's header to a heap.
    constexpr unsigned attributes_in_header = 64;
    const Handle creation = creation_properties(H5P_FILE_CREATE);
    check(H5Pset_attr_phase_change(creation, attributes_in_header, attributes_in_header));
    return {H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access), H5Fclose};
}

Handle create_cells(hid_t file, const char* name, const Rect& area) {
    // Unlimited sides make HDF5 index the chunks by a B-tree, not by an array with room for the whole board.
    const hdf5::Shape unlimited{H5S_UNLIMITED, H5S_UNLIMITED};
    const Handle space(H5Screate_simple(2, cells_shape(area).data(), unlimited.data()), H5Sclose);
    const Handle creation = creation_properties(H5P_DATASET_CREATE);
    check(H5Pset_chunk(creation, 2, chunk_shape(area).data()));
    check(H5Pset_deflate(creation, deflate_level));
    return {H5Dcreate2(file, name, H5T_STD_U8LE, space, H5P_DEFAULT, creation, H5P_DEFAULT), H5Dclose};
}

void write_table(hid_t parent, const char* name, hid_t type, const hdf5::Shape& shape, const void* data) {
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr), H5Sclose);
    const Handle creation = creation_properties(H5P_DATASET_CREATE);
    Handle dataset(H5Dcreate2(parent, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT), H5Dclose);
    if (shape[0] != 0) check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
    dataset.close();
}

void write_arrays(hid_t file, const NamedArrays& arrays, Manifest& manifest) {
    if (arrays.empty()) return;
    const Handle creation = creation_properties(H5P_GROUP_CREATE);
    Handle group(H5Gcreate2(file, arrays_group, H5P_DEFAULT, creation, H5P_DEFAULT), H5Gclose);
    for (const auto& [name, values] : arrays) {
        const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
        if (name.empty() || !std::all_of(name.begin(), name.end(), allowed))
            refuse("'{}' cannot name an array in a checkpoint", name);
        write_table(group, name.c_str(), H5T_STD_U64LE, {values.size()}, values.data());
        manifest.array_names.push_back(name);
    }
    group.close();
    manifest.arrays_checksum = checksum_of(arrays);
}

}  // namespace

struct CheckpointWriter::State {
    State(const fs::path& path, const Rect& board_area) : name(path), area(board_area), output(path) {}

    template <class Action>
    void with_hdf5(const Action& action) {
        try {
            const hdf5::Turn turn;
            action();
        } catch (const hdf5::Failure& failure) {
            throw ResourceError(fmt::format("cannot write {}: {}", name, failure.what()));
        }
    }

    Handle& cells_of(std::size_t layer) {
        if (!cells[layer].is_open()) cells[layer] = create_cells(file, cells_dataset[layer], area);
        return cells[layer];
    }

    /// Returns the checksum of the layer's list of chunks.
    std::uint64_t finish_layer(std::size_t layer) {
        cells_of(layer).close();
        std::vector<ChunkEntry>& list = entries[layer];
        std::sort(list.begin(), list.end());
        if (!is_chunk_list(list, area)) refuse("cannot write {}: a chunk is repeated or off the board", name);
        write_table(file, chunk_list_dataset[layer], H5T_STD_U32LE, {list.size(), chunk_list_columns},
                    list.data());
        return checksum_of(list);
    }

    std::string name;
    Rect area;
    AtomicFile output;
    Handle file;
    PerLayer<Handle> cells;
    PerLayer<std::vector<ChunkEntry>> entries;
};

CheckpointWriter::CheckpointWriter(const fs::path& path, std::int64_t width, std::int64_t height)
    : state_(std::make_unique<State>(regular_or_absent(path), Rect{0, 0, width, height})) {
    state_->with_hdf5([&] { state_->file = create_file(state_->output.temporary_path()); });
}

CheckpointWriter::~CheckpointWriter() = default;

void CheckpointWriter::add(const ChunkEntry& entry, std::span<const std::uint8_t> bytes, Layer layer) {
    const auto index = static_cast<std::size_t>(layer);
    state_->with_hdf5([&] {
        check(H5Dwrite_chunk(state_->cells_of(index), H5P_DEFAULT, 0,
                             sector_offset(entry, state_->area).data(), bytes.size(), bytes.data()));
    });
    state_->entries[index].push_back(entry);
}

void CheckpointWriter::commit(const CheckpointHeader& header, const NamedArrays& arrays) {
    State& state = *state_;
    if (Rect{0, 0, header.width, header.height} != state.area ||
        (state.cells[1].is_open() && !header.first_totals)) {
        refuse("cannot write {}: the header does not describe the cells", state.name);
    }
    state.with_hdf5([&] {
        Manifest manifest{header};
        manifest.chunk_list_checksums[0] = state.finish_layer(0);
        if (header.first_totals) manifest.chunk_list_checksums[1] = state.finish_layer(1);
        write_arrays(state.file, arrays, manifest);
        write_manifest(state.file, manifest);
        state.file.close();
    });
    state.output.commit();
}

void check_checkpoint_writable(const fs::path& path) { check_writable(regular_or_absent(path)); }

}  // namespace life_hpc::detail
