#pragma once

#include "engine/io/files/growing_file.hpp"
#include "engine/io/pictures/gif_encoder.hpp"

namespace life_hpc::detail {

/// A hash that checkpoints keep, and so the same in every release.
std::uint64_t fingerprint_of(std::span<const std::byte> bytes, std::uint64_t seed = 0);

/// A run's GIF, which outlives a kill: its partial file lacks only the trailer.
class AnimationFile {
public:
    /// Some frames, from the first on.
    struct Prefix {
        std::uint64_t frames = 0;
        std::uint64_t bytes = 0;
        std::uint64_t checksum = 0;
    };

    AnimationFile(const std::string& path, std::span<const Colour> palette, int centiseconds_a_frame);

    GrowingFile& file() { return file_; }
    static bool begins_with(const std::filesystem::path& file, const Prefix& prefix);
    /// Goes on from these frames, if the partial file or the finished one has them.
    bool resume(const Prefix& prefix);
    /// Moves the partial file's frames, or else the finished one, to `name`, and starts afresh. `known` are
    /// those that a checkpoint expects. Returns whether there were any.
    bool set_aside(const Prefix& known, const std::filesystem::path& name);

    void add_frame(const Raster& frame);
    /// Waits until they are on the disk.
    const Prefix& synced();
    void finish(const std::filesystem::path& name) {
        file_.publish(0, written_.bytes, GifEncoder::trailer, name);
    }

private:
    GrowingFile file_;
    GifEncoder encoder_;
    Prefix written_;
};

}  // namespace life_hpc::detail
