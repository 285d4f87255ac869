#pragma once

#include <optional>

#include "engine/board/tile_map.hpp"

namespace life_hpc::detail {

/// A board's objects, as tiles. Usually those are the board's own. But under B0 they may be the holes in a
/// live background, and a quadtree's may lie too far apart for tiles until the gaps between them are
/// narrowed.
class Foreground {
public:
    /// Throws TooLargeError.
    Foreground(const Board& board, const Rule& rule);

    const TileMap& map() const { return own_ ? *own_ : *boards_; }
    bool live_background() const { return live_background_; }

private:
    void invert();
    void draw_together(const Quadtree& tree);

    const TileMap* boards_ = nullptr;
    std::optional<TileMap> own_;
    bool live_background_ = false;
};

}  // namespace life_hpc::detail
