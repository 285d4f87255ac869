// A quadtree as a checkpoint's arrays, which docs/checkpoints.md describes.
#pragma once

#include "engine/board/quadtree.hpp"
#include "engine/io/checkpoint/file.hpp"

namespace life_hpc::detail {

/// The older versions, which more programs can read, take a tree unless its tiles would be many and mostly
/// alike.
inline bool is_stored_as_tiles(const Quadtree& tree) {
    const double most_tiles = std::max<double>(1 << 18, 4.0 * tree.squares->nodes.size());
    return tree.level <= Quadtree::tiles_level && tree.count_squares() <= most_tiles;
}

void add_tree(NamedArrays& arrays, const Quadtree& tree, Layer layer);
/// Throws BadData.
std::shared_ptr<Quadtree> tree_in(NamedArrays arrays, Layer layer, int planes);
std::string tree_array(Layer layer, const char* part = "root");
bool is_tree_array(const std::string& name);

}  // namespace life_hpc::detail
