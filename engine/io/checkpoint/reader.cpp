
#include <cerrno>
#include <cstring>
#include <fstream>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/board/band.hpp"
#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/format.hpp"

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

Handle open_dataset(hid_t file, const std::string& name) {
    return {H5Dopen2(file, name.c_str(), H5P_DEFAULT), H5Dclose};
}

/// A dataset with rows of `row_shape`, each of which is one Row when read as `type`.
template <class Row>
std::vector<Row> read_table(hid_t file, const std::string& name, hid_t type, const hdf5::Shape& row_shape) {
    const Handle dataset = open_dataset(file, name);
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

Handle open_cells(hid_t file, const char* name, const Rect& area) {
    Handle cells = open_dataset(file, name);
    const Handle creation(H5Dget_create_plist(cells), H5Pclose);
    hdf5::Shape chunk(2);
    if (hdf5::shape_of(cells) != cells_shape(area) || H5Pget_chunk(creation, 2, chunk.data()) != 2 ||
        chunk != chunk_shape(area)) {
        throw BadData(fmt::format("/{} has the wrong shape or chunks", name));
    }
    return cells;
}

hsize_t count_chunks(hid_t cells) {
    const Handle space(H5Dget_space(cells), H5Sclose);
    hsize_t count = 0;
    check(H5Dget_num_chunks(cells, space, &count));
    return count;
}

void append_chunk(hid_t cells, const ChunkEntry& entry, const Rect& area, std::vector<std::uint8_t>& bytes) {
    constexpr hsize_t largest_chunk = 2 * tiles_per_chunk(Board::max_side) * sizeof(Tile);
    const auto offset = sector_offset(entry, area);
    hsize_t size = 0;
    check(H5Dget_chunk_storage_size(cells, offset.data(), &size));
    if (size == 0 || size > largest_chunk) throw BadData("a chunk of cells is missing or too large");
    bytes.resize(bytes.size() + size);
    std::uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
    std::size_t room = size;
    check(H5Dread_chunk(cells, H5P_DEFAULT, offset.data(), &skipped_filters, &bytes[bytes.size() - size],
                        &room));
#else
    check(H5Dread_chunk(cells, H5P_DEFAULT, offset.data(), &skipped_filters, &bytes[bytes.size() - size]));
#endif
}

/// The memory that these chunks will take.
double bytes_needed(const std::vector<ChunkEntry>& entries) {
    double tiles = 0;
    std::vector<SectorKey> blocks;  // each needs at least one of the grid's sectors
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

    Rect area() const { return {0, 0, manifest.header.width, manifest.header.height}; }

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
            if (failure.system_error != 0) refuse("cannot read checkpoint {}: {}", name, cause);
            damaged(cause.starts_with("truncated file") ? "it is truncated" : cause);
        } catch (const BadData& bad) {
            damaged(bad.what());
        }
    }

    const Totals& totals_of(Layer layer) const {
        if (layer == Layer::cells) return manifest.header.totals;
        if (manifest.header.first_totals) return *manifest.header.first_totals;
        refuse("checkpoint {} does not hold its run's first board", name);
    }

    void check_totals(const Totals& sums, Layer layer) const {
        if (sums != totals_of(layer)) damaged("its cells do not match its population and digest");
    }

    /// Opens a layer's cells, and lists the band's chunks.
    std::pair<Handle, std::vector<ChunkEntry>> open_band(const Rect& band, Layer layer) const {
        totals_of(layer);  // refuses a layer that is not there
        const auto index = static_cast<std::size_t>(layer);
        const hdf5::Turn turn;
        Handle cells = open_cells(file, cells_dataset[index], area());
        auto entries =
            read_table<ChunkEntry>(file, chunk_list_dataset[index], H5T_NATIVE_UINT32, {chunk_list_columns});
        if (checksum_of(entries) != manifest.chunk_list_checksums[index] || !is_chunk_list(entries, area())) {
            throw BadData("its list of chunks does not match its checksum");
        }
        // Counting walks the whole index, so one band does it for all.
        if (band.y == 0 && count_chunks(cells) != entries.size()) {
            throw BadData("its cells do not match its list of chunks");
        }
        std::erase_if(entries, [&](const ChunkEntry& entry) {
            return intersect(band, {0, std::int64_t{entry.row} * tile_side, 1, 1}).width == 0;
        });
        entries.shrink_to_fit();
        return {std::move(cells), std::move(entries)};
    }

    Unpacked unpack(Grid* grid, const Rect& band, int threads, Layer layer) const {
        return reporting([&] {
            auto opened = open_band(band, layer);
            if (grid != nullptr) require_memory(bytes_needed(opened.second), "checkpoint " + name);
            return unpack_chunks(std::move(opened.second), area(), grid, threads,
                                 [&](const ChunkEntry& entry, std::vector<std::uint8_t>& bytes) {
                                     const hdf5::Turn turn;
                                     append_chunk(opened.first, entry, area(), bytes);
                                 });
        });
    }
};

CheckpointReader::CheckpointReader(const fs::path& path) : state_(std::make_unique<State>()) {
    if (!is_checkpoint(path)) refuse_as_no_checkpoint(path);
    state_->name = path;
    state_->reporting([&] {
        const hdf5::Turn turn;
        state_->file = Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access()), H5Fclose);
        state_->manifest = read_manifest(state_->file, state_->name);
    });
}

CheckpointReader::~CheckpointReader() = default;

const CheckpointHeader& CheckpointReader::header() const { return state_->manifest.header; }

NamedArrays CheckpointReader::arrays() const {
    return state_->reporting([&] {
        const hdf5::Turn turn;
        NamedArrays arrays;
        for (const std::string& name : state_->manifest.array_names) {
            arrays[name] = read_table<std::uint64_t>(state_->file, fmt::format("{}/{}", arrays_group, name),
                                                     H5T_NATIVE_UINT64, {});
        }
        if (checksum_of(arrays) != state_->manifest.arrays_checksum) {
            throw BadData("its arrays do not match their checksum");
        }
        return arrays;
    });
}

Board CheckpointReader::board(int threads, Layer layer, Team& team, std::optional<Boundary> boundary) const {
    Board board(header().width, header().height, boundary.value_or(header().boundary));
    const Unpacked band = state_->unpack(&grid_of(board), own_band(topology_of(board), team), threads, layer);
    state_->check_totals(sum_over(team, band.totals), layer);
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
    return verify_layer(Layer::cells);
}

}  // namespace life_hpc::detail
