// The HDF5 file of frames, which docs/formats.md describes.
#pragma once

#include <filesystem>

#include "engine/io/checkpoint/chunks.hpp"

namespace life_hpc::detail {

struct FramesHeader {
    Rect cells;  ///< in the user's coordinates
    Model model;
};

/// In frames, an entry's column has its plane in the highest byte.
inline constexpr int plane_shift = 24;
inline ChunkEntry in_plane(ChunkEntry entry, int plane) {
    return {entry.row, entry.column | static_cast<std::uint32_t>(plane) << plane_shift};
}

/// Frames pass as a stream: a frame's chunks in any order, and then its end.
struct FrameSink {
    ChunkSink chunk;
    /// Returns whether it wants more frames.
    std::function<bool(std::uint64_t generation)> end;
};
using FrameSource = std::function<void(const FrameSink&)>;

/// The file ends up complete or untouched. Throws InputError or ResourceError, and heeds a StopScope.
void write_frames(const std::filesystem::path& path, const FramesHeader& header, const FrameSource& frames);
/// As many as can be read, of a file with frames of this size and as many planes.
void read_frames(const std::filesystem::path& path, const FramesHeader& header, const FrameSink& sink);

/// Whether this is an HDF5 file that says it is a checkpoint, be it sound or not.
bool claims_to_be_checkpoint(const std::filesystem::path& path);

}  // namespace life_hpc::detail
