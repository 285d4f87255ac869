#include "engine/analysis/bitmaps/cluster_reader.hpp"

namespace life_hpc::detail {

ClusterReader::ClusterReader(const TileMap& map, BitmapStepper& stepper)
    : map_(map),
      stepper_(stepper),
      bounds_(map.topology().endless() ? everywhere : map.topology().bounds()),
      reader_(no_ghosts_, stepper.kernel().rows) {}

Bitmap ClusterReader::read(const Rect& cells) {
    Bitmap bitmap(cells);
    for (std::int64_t x = 0; x < cells.width; x += 64) {
        const std::span rows(bitmap.column(x / 64), cells.height);
        read({cells.x + x, cells.y}, rows);
        for (Word& row : rows) row &= low_bits(cells.width - x);
    }
    return bitmap;
}

std::vector<Bitmap> ClusterReader::clusters_in(const Bitmap& cells, std::size_t most) {
    std::vector<Bitmap> clusters;
    const Bitmap envelope = stepper_.envelope_of(cells, bounds_);
    for (Bitmap rest = cells; !rest.empty() && clusters.size() < most; rest -= clusters.back())
        clusters.push_back((envelope.clusters_of(Bitmap::of_cell(rest.first_cell())) &= cells).trimmed());
    return clusters;
}

}  // namespace life_hpc::detail
