#include "engine/base/format.hpp"
#include "engine/io/checkpoint/datasets.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/format.hpp"
#include "engine/io/files/atomic_file.hpp"

namespace life_hpc::detail {
namespace {

namespace fs = std::filesystem;
using namespace hdf5;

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

    struct Plane {
        Handle cells;
        std::vector<ChunkEntry> entries;
    };

    Plane& plane_of(Layer layer, int index) {
        Plane& plane = planes[{layer, index}];
        if (!plane.cells.is_open())
            plane.cells = create_chunked(file, cells_dataset(layer, index).c_str(), cells_shape(area),
                                         chunk_shape(area));
        return plane;
    }

    /// Returns the checksum of the layer's lists of chunks.
    std::uint64_t finish_layer(Layer layer, const Rule& rule) {
        std::uint64_t checksum = 0;
        for (int index = 0; index < kernels::planes_for(rule.states()); ++index) {
            auto& [cells, list] = plane_of(layer, index);
            cells.close();
            std::sort(list.begin(), list.end());
            if (!is_chunk_list(list, area))
                refuse("cannot write {}: a chunk is repeated or off the board", name);
            write_table(file, chunk_list_dataset(layer, index).c_str(), H5T_STD_U32LE,
                        {list.size(), chunk_list_columns}, list.data());
            checksum += checksum_of(list, index);
        }
        return checksum;
    }

    std::string name;
    Rect area;
    AtomicFile output;
    Handle file;
    std::map<std::pair<Layer, int>, Plane> planes;
};

CheckpointWriter::CheckpointWriter(const fs::path& path, std::int64_t width, std::int64_t height)
    : state_(std::make_unique<State>(regular_or_absent(path), Rect{0, 0, width, height})) {
    state_->with_hdf5([&] { state_->file = create_file(state_->output.temporary_path()); });
}

CheckpointWriter::~CheckpointWriter() = default;

void CheckpointWriter::add(const ChunkEntry& entry, std::span<const std::uint8_t> bytes, Layer layer,
                           int plane) {
    state_->with_hdf5([&] {
        check(H5Dwrite_chunk(state_->plane_of(layer, plane).cells, H5P_DEFAULT, 0,
                             sector_offset(entry, state_->area).data(), bytes.size(), bytes.data()));
    });
    state_->planes[{layer, plane}].entries.push_back(entry);
}

void CheckpointWriter::commit(const CheckpointHeader& header, const NamedArrays& arrays) {
    State& state = *state_;
    if (header.model.topology.area() != state.area ||
        (state.planes.contains({Layer::first_cells, 0}) && !header.first_totals)) {
        refuse("cannot write {}: the header does not describe the cells", state.name);
    }
    state.with_hdf5([&] {
        Manifest manifest{header};
        if (!header.tree_population)
            manifest.chunk_list_checksums[0] = state.finish_layer(Layer::cells, header.model.rule);
        if (header.first_totals)
            manifest.chunk_list_checksums[1] = state.finish_layer(Layer::first_cells, header.model.rule);
        write_arrays(state.file, arrays, manifest);
        write_manifest(state.file, manifest);
        state.file.close();
    });
    state.output.commit();
}

const fs::path& regular_or_absent(const fs::path& path) {
    if (is_special(path)) refuse("cannot write {}: a checkpoint must be a regular file", path.string());
    return path;
}

}  // namespace life_hpc::detail
