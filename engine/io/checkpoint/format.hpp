// The names, attributes and checksums of the format, which docs/checkpoints.md describes.
#pragma once

#include <array>
#include <map>

#include "engine/io/checkpoint/file.hpp"
#include "engine/io/checkpoint/hdf5_handle.hpp"

namespace life_hpc::detail {

/// Such as "cells" for plane 0, and "cells_1".
std::string name_in_plane(std::string_view name, int plane);
inline std::string cells_dataset(Layer layer, int plane) {
    return name_in_plane(layer == Layer::cells ? "cells" : "first_cells", plane);
}
inline std::string chunk_list_dataset(Layer layer, int plane) {
    return name_in_plane(layer == Layer::cells ? "chunks" : "first_chunks", plane);
}
template <class Value>
using PerLayer = std::array<Value, 2>;

inline constexpr const char* frames_format_name = "life-hpc frames";
inline constexpr const char* arrays_group = "arrays";
inline constexpr hsize_t chunk_list_columns = sizeof(ChunkEntry) / sizeof(std::uint32_t);

inline hdf5::Shape cells_shape(const Rect& area) {
    return {static_cast<hsize_t>(area.height), static_cast<hsize_t>(divide_up(area.width, 8))};
}
inline hdf5::Shape chunk_shape(const Rect& area) {
    return {tile_side, tiles_per_chunk(area.width) * sizeof(Word)};
}
inline std::array<hsize_t, 2> sector_offset(const ChunkEntry& entry, const Rect& area) {
    return {hsize_t{entry.row} * tile_side, entry.column * tiles_per_chunk(area.width) * sizeof(Word)};
}

/// Whether the entries are in strict reading order, on the board, and have possible counts of tiles.
bool is_chunk_list(const std::vector<ChunkEntry>& entries, const Rect& area);

/// A layer's is the sum of its planes'.
std::uint64_t checksum_of(const std::vector<ChunkEntry>& entries, int plane);
std::uint64_t checksum_of(const NamedArrays& arrays);

using Attributes = std::map<std::string, hdf5::Value>;

/// For checkpoints and frames alike; none without chance. The seed is also that of any soup.
Attributes chance_attributes(const Randomness& randomness);

/// All that the root's attributes say. Its checksums and digests vouch for the rest of the file.
struct Manifest {
    CheckpointHeader header;
    PerLayer<std::uint64_t> chunk_list_checksums{};
    std::vector<std::string> array_names{};
    std::uint64_t arrays_checksum = 0;
};

void write_manifest(hid_t file, const Manifest& manifest);

/// Throws InputError for a foreign or newer file, and BadData for a damaged one.
Manifest read_manifest(hid_t file, const std::string& file_name);

}  // namespace life_hpc::detail
