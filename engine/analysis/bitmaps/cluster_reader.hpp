#pragma once

#include "engine/analysis/bitmaps/bitmap_stepper.hpp"
#include "engine/board/tile_reader.hpp"

namespace life_hpc::detail {

/// One thread's view of a board.
class ClusterReader {
public:
    ClusterReader(const TileMap& map, BitmapStepper& stepper);

    const TileMap& map() const { return map_; }
    BitmapStepper& stepper() const { return stepper_; }
    /// Its dead edges, or everywhere.
    const Rect& bounds() const { return bounds_; }
    /// Bitmap::read(), of the board.
    void read(Point corner, std::span<Word> rows) {
        reader_.read(map_, corner.x, corner.y, 64, std::ssize(rows), rows.data());
    }
    Bitmap read(const Rect& cells);
    /// Whether all of the cells, moved so, are alive.
    bool has(Bitmap cells, Point shift = {}) {
        cells.move_by(shift);
        return (cells -= read(cells.box())).empty();
    }
    /// The clusters of cells that were read from it.
    std::vector<Bitmap> clusters_in(const Bitmap& cells, std::size_t most = SIZE_MAX);

private:
    const TileMap& map_;
    BitmapStepper& stepper_;
    Rect bounds_;
    Ghosts no_ghosts_;
    TileReader reader_;
};

}  // namespace life_hpc::detail
