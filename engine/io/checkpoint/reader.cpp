#include <cerrno>
#include <cstring>
#include <fstream>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/band.hpp"
#include "engine/board/expansion.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/format.hpp"
#include "engine/io/checkpoint/stored_cells.hpp"
#include "engine/io/checkpoint/stored_tree.hpp"

namespace life_hpc::detail {
namespace {

namespace fs = std::filesystem;
using hdf5::check;
using hdf5::Handle;

/// Says why a file is not even worth giving to HDF5.
[[noreturn]] void refuse_as_no_checkpoint(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    std::string cause = "it is not an HDF5 file, or its start is damaged";
    if (error) {
        cause = error.message();
    } else if (!fs::is_regular_file(status)) {
        cause = "it is not a regular file";
    } else if (!std::ifstream(path)) {
        cause = std::strerror(errno);
    } else if (fs::is_empty(path, error)) {
        cause = "it is empty";
    }
    refuse("cannot read checkpoint {}: {}", path.string(), cause);
}

/// A dataset with rows of `row_shape`, each of which is one Row when read as `type`.
template <class Row>
std::vector<Row> read_table(hid_t file, const std::string& name, hid_t type, const hdf5::Shape& row_shape) {
    const Handle dataset = hdf5::open_dataset(file, name);
    const hdf5::Shape shape = hdf5::shape_of(dataset);
    hsize_t file_size = 0;
    check(H5Fget_filesize(file, &file_size));
    constexpr hsize_t best_deflate_ratio = 1032;  // h5repack may have compressed it
    if (shape.empty() || hdf5::Shape(shape.begin() + 1, shape.end()) != row_shape ||
        shape[0] / best_deflate_ratio > file_size / sizeof(Row)) {
        throw BadData(fmt::format("/{} has the wrong shape", name));
    }
    std::vector<Row> rows(shape[0]);
    if (!rows.empty()) check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows.data()));
    return rows;
}

/// The memory that these chunks will take.
double bytes_needed(const std::vector<ChunkEntry>& entries) {
    double tiles = 0;
    std::vector<SectorKey> blocks;  // each needs at least one of the tile map's sectors
    for (const ChunkEntry& entry : entries) {
        tiles += entry.live_tiles;
        blocks.push_back(SectorKey{entry.column} << 32 | entry.row / sector_side);
    }
    std::sort(blocks.begin(), blocks.end());
    const auto block_count = std::unique(blocks.begin(), blocks.end()) - blocks.begin();
    return tiles * sizeof(Tile) + static_cast<double>(block_count) * sizeof(Sector);
}

}  // namespace

struct CheckpointReader::State {
    std::string name;
    Handle file;
    Manifest manifest;

    Rect area() const { return manifest.header.model.topology.area(); }

    [[noreturn]] void damaged(std::string_view cause) const {
        refuse("checkpoint {} is damaged: {}", name, cause);
    }

    /// Turns what `action` throws into errors that name the file.
    template <class Action>
    auto reporting(const Action& action) const {
        try {
            return action();
        } catch (const hdf5::Failure& failure) {
            const std::string_view cause = failure.what();
            if (failure.system_error != 0)
                throw FileError(fmt::format("cannot read checkpoint {}: {}", name, cause),
                                failure.system_error);
            damaged(cause.starts_with("truncated file") ? "it is truncated" : cause);
        } catch (const BadData& bad) {
            damaged(bad.what());
        }
    }

    NamedArrays all_arrays() const {
        return reporting([&] {
            const hdf5::Turn turn;
            NamedArrays arrays;
            for (const std::string& array : manifest.array_names)
                arrays[array] = read_table<std::uint64_t>(file, fmt::format("{}/{}", arrays_group, array),
                                                          H5T_NATIVE_UINT64, {});
            if (checksum_of(arrays) != manifest.arrays_checksum)
                throw BadData("its arrays do not match their checksum");
            return arrays;
        });
    }

    const Totals& totals_of(Layer layer) const {
        if (layer == Layer::cells) return manifest.header.totals;
        if (manifest.header.first_totals) return *manifest.header.first_totals;
        refuse("checkpoint {} does not hold its run's first board", name);
    }

    void check_totals(const Totals& sums, Layer layer) const {
        if (sums != totals_of(layer)) damaged("its cells do not match its population and digest");
    }

    struct StoredPlane {
        StoredCells cells;
        std::vector<ChunkEntry> entries;
    };

    /// Opens a layer's cells, and lists the band's chunks.
    std::vector<StoredPlane> open_band(const Rect& band, Layer layer) const {
        totals_of(layer);  // refuses a layer that is not there
        const hdf5::Turn turn;
        std::vector<StoredPlane> planes;
        std::uint64_t checksum = 0;
        bool are_lists = true;
        for (int plane = 0; plane < kernels::planes_for(manifest.header.model.rule.states()); ++plane) {
            planes.push_back({{file, cells_dataset(layer, plane).c_str(), area()},
                              read_table<ChunkEntry>(file, chunk_list_dataset(layer, plane),
                                                     H5T_NATIVE_UINT32, {chunk_list_columns})});
            checksum += checksum_of(planes.back().entries, plane);
            are_lists &= is_chunk_list(planes.back().entries, area());
        }
        if (checksum != manifest.chunk_list_checksums[static_cast<std::size_t>(layer)] || !are_lists)
            throw BadData("its list of chunks does not match its checksum");
        for (auto& [cells, entries] : planes) {
            // That walks the whole index, so one band does it for all.
            if (band.y == 0) cells.check_rest_is_empty(entries);
            std::erase_if(entries, [&](const ChunkEntry& entry) {
                return intersect(band, {0, std::int64_t{entry.row} * tile_side, 1, 1}).width == 0;
            });
            entries.shrink_to_fit();
        }
        return planes;
    }

    Unpacked unpack(TileMap* map, const Rect& band, int threads, Layer layer, int sharers = 1) const {
        return reporting([&] {
            std::vector<StoredPlane> planes = open_band(band, layer);
            double bytes = 0;
            for (const StoredPlane& plane : planes) bytes += map ? bytes_needed(plane.entries) : 0;
            require_memory(bytes, "checkpoint " + name, sharers);
            Unpacked all;
            for (int index = 0; index < std::ssize(planes); ++index) {
                StoredPlane& plane = planes[index];
                const Unpacked found = unpack_chunks(
                    std::move(plane.entries), area(), index, map ? &map->plane(index) : nullptr, threads,
                    [&](const ChunkEntry& entry, std::vector<std::uint8_t>& chunk) {
                        const hdf5::Turn turn;
                        plane.cells.append(entry, chunk);
                    },
                    plane.cells.compressed());
                all.totals += found.totals;
                all.live_box = enclose(all.live_box, found.live_box);
            }
            return all;
        });
    }
};

CheckpointReader::CheckpointReader(const fs::path& path) : state_(std::make_unique<State>()) {
    if (!is_checkpoint(path)) refuse_as_no_checkpoint(path);

    state_->name = path;
    state_->reporting([&] {
        const hdf5::Turn turn;
        state_->file = hdf5::open_file(path);
        state_->manifest = read_manifest(state_->file, state_->name);
    });
}

CheckpointReader::~CheckpointReader() = default;

const CheckpointHeader& CheckpointReader::header() const { return state_->manifest.header; }

NamedArrays CheckpointReader::arrays() const {
    NamedArrays arrays = state_->all_arrays();
    std::erase_if(arrays, [](const auto& array) { return is_tree_array(array.first); });
    return arrays;
}

Board CheckpointReader::read_into(Board board, int threads, Layer layer) const {
    Communicator& ranks = ranks_of(board);
    board.set_states(header().model.rule.states());
    if (std::ranges::count(state_->manifest.array_names, tree_array(layer)) != 0) {
        if (ranks.size() > 1)
            refuse("checkpoint {} holds an open plane, which MPI ranks cannot share", state_->name);
        const std::shared_ptr<Quadtree> tree = state_->reporting(
            [&] { return tree_in(state_->all_arrays(), layer, kernels::planes_for(board.states())); });
        if (layer == Layer::cells && fmt::format("{}", tree->population()) != header().tree_population)
            state_->damaged("its cells do not match its population");
        topology_of(board).is_plane() ? tiles_of(board).hold(tree) : expand(*tree, tiles_of(board));
        return board;
    }
    const Unpacked band = state_->unpack(&tiles_of(board), own_band(tiles_of(board)), threads, layer,
                                         ranks.size_on_this_machine());
    state_->check_totals(sum_over(ranks, band.totals), layer);
    return board;
}

Rect CheckpointReader::verify(int threads) const {
    const auto verify_layer = [&](Layer layer) {
        const Unpacked found = state_->unpack(nullptr, state_->area(), threads, layer);
        state_->check_totals(found.totals, layer);
        return found.live_box;
    };
    arrays();
    if (header().first_totals) verify_layer(Layer::first_cells);
    return header().tree_population ? Rect{} : verify_layer(Layer::cells);
}

}  // namespace life_hpc::detail
