#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "life_hpc/board.hpp"

namespace life_hpc {

/// What a picture shows.
struct View {
    static constexpr int max_image_size = 16384;

    /// In the board's coordinates. Default: the whole board, or on the open plane the live cells' box.
    std::optional<Rect> cells{};
    /// The most pixels on the longer side. Enlarged cells are all the same whole number of pixels wide.
    int image_size = 1024;
};

/// Where a pixel covers many cells, its colour shows their density. Zero threads means all.
/// The file ends up complete or untouched. Throws InputError or ResourceError.
void write_png(const std::filesystem::path& path, const Board& board, const View& view = {}, int threads = 0);

/// A looping GIF, written as its frames arrive. On the open plane, with no cells chosen, the view follows the
/// pattern and zooms out as it grows. All methods throw InputError or ResourceError.
class Animation {
public:
    explicit Animation(const std::filesystem::path& path, const View& view = {}, int threads = 0);
    Animation(Animation&& other) noexcept;
    Animation& operator=(Animation&& other) noexcept;
    /// Without finish(), the file is left untouched.
    ~Animation();

    void add_frame(const Board& board);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace life_hpc
