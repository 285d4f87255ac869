// Pictures of a board that a communicator may share. All processes draw their bands, and the leader writes
// the file.
#pragma once

#include <filesystem>

#include "engine/io/pictures/shading.hpp"

namespace life_hpc::detail {

void write_png(const std::filesystem::path& path, const Board& band, const View& view, int threads,
               Communicator& ranks);

/// What stands behind an Animation.
class Film {
public:
    Film(const std::filesystem::path& path, const View& view, int threads, Communicator& ranks);

    void add_frame(const Board& band, LeaderPart& leader);
    /// For the leader alone.
    void finish() { encoder_->finish(); }

private:
    View view_;
    std::optional<Rect> window_;
    std::optional<GifWriter> encoder_;
    int threads_;
    Communicator& ranks_;
};

}  // namespace life_hpc::detail
