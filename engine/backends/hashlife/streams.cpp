#include "engine/backends/hashlife/streams.hpp"

namespace life_hpc::detail {
namespace {

// A node's note holds its headings, and above them the number of its lanes.
constexpr std::uint32_t has_headings = 1 << 8;
constexpr int lanes_place = 9;

}  // namespace

void Streams::remember(Square node, std::uint32_t word) {
    publish(note(node), word);
    lookout_.count(1);
    lookout_.look();
}

Layers Streams::step_tiles(Layers tiles) {
    Tile united = squares_.tile(tiles.rest);
    if (tiles.northbound != 0) {
        const Tile northbound = squares_.tile(tiles.northbound);
        for (int y = 0; y < tile_side; ++y) united.rows[y] |= northbound.rows[y];
    }
    const auto [rest, northbound] = ships_.step_and_sort(united);
    return {adder_.add(rest), adder_.add(northbound)};
}

/// Those that all its tiles have, overlapping ones too. Then every later period moves the cells likewise.
Headings Streams::headings(Square node, int level) {
    if (node == 0) return all_headings;
    if (const std::uint32_t word = published(note(node)); word != 0) return word & all_headings;
    Headings found = all_headings;
    if (level == tile_level) {
        found = ships_.headings(squares_.tile(node));
    } else {
        const Quarters four = squares_.quarters(node);
        for (int i = 0; i < 4 && found != 0; ++i) found &= headings(four[i ^ backwards_], level - 1);
        if (found != 0) {
            std::array<Square, 5> between;
            adder_.add_all(squares_.between(four), between.data());
            for (int i = 0; i < 5 && found != 0; ++i) found &= headings(between[i], level - 1);
        }
    }
    remember(node, has_headings | found);
    return found;
}

/// Of a node with life, whose headings are known.
Lanes Streams::lanes(Square node, int level, int axis) {
    const std::uint32_t word = published(note(node));
    if (const std::uint32_t known = word >> lanes_place;
        known != 0 && store_.notes->lanes[known].key.axis() == axis)
        return store_.notes->lanes[known].key;
    Lanes found = level == tile_level ? Lanes(squares_.tile(node), axis) : Lanes(axis);
    for (int i = 0; i < 4 && level > tile_level; ++i) {
        if (const Square part = squares_.quarters(node)[i])
            found.add(lanes(part, level - 1, axis), i % 2 << (level - 1), i / 2 << (level - 1));
    }
    remember(node, adder_.add(found) << lanes_place | (word & (has_headings | all_headings)));
    return found;
}

/// The square of this level that lies at x, y in four such.
Square Streams::window(const Quarters& four, int level, std::int64_t x, std::int64_t y) {
    if (StoredNode::same(four, {}) || (x == 0 && y == 0)) return four[0];
    if (level == leaf_level)
        return adder_.add(leaf_in(squares_.tile(four, 0), static_cast<int>(x), static_cast<int>(y)));
    const std::array<Quarters, 9> ninths = squares_.ninths(four);
    const std::int64_t half = std::int64_t{1} << (level - 1);
    const std::int64_t first = (y >= half ? 3 : 0) + (x >= half ? 1 : 0);
    Quarters parts;
    for (int i = 0; i < 4; ++i)
        parts[i] = window(ninths[first + i / 2 * 3 + i % 2], level - 1, x & (half - 1), y & (half - 1));
    return adder_.add(parts);
}

/// This is its future as a plain node too, and is remembered as that.
Square Streams::slide(Square node, int level, int heading) {
    if (const Square future = published(squares_.nodes[node].futures[0]); is_known(future)) return future - 1;
    const std::int64_t periods = std::int64_t{1} << (level - 4);
    const Move move = moves[heading];
    const Square middle =
        window(Quarters(squares_.quarters(node)), level - 1, (4 - move.x) * periods, (4 - move.y) * periods);
    publish(squares_.nodes[node].futures[0], middle + 1);
    return middle;
}

bool Streams::slide(Layers& layers, int level) {
    if (level > Lanes::highest_level) return false;
    const Headings of_rest = headings(layers.rest, level);
    if (of_rest == 0) return false;
    const Headings of_northbound = headings(layers.northbound, level);
    if (layers.rest == 0 || layers.northbound == 0) {
        const Headings common = of_rest & of_northbound;
        if (common == 0) return false;
        const int heading = std::countr_zero(common);
        const Square middle = slide(layers.rest | layers.northbound, level, heading);
        layers = heading < axes ? Layers{middle, 0} : Layers{0, middle};
        return true;
    }
    const Headings opposed = of_rest & of_northbound >> axes;
    if (opposed == 0) return false;
    const int axis = std::countr_zero(opposed);
    if (!lanes(layers.rest, level, axis).keep_clear_of(lanes(layers.northbound, level, axis))) return false;
    layers = {slide(layers.rest, level, axis), slide(layers.northbound, level, axis + axes)};
    return true;
}

/// The note of the layers' own node remembers it.
Square Streams::unite(Layers layers, int level) {
    if (layers.rest == 0 || layers.northbound == 0) return layers.rest | layers.northbound;
    const Square both = adder_.add(layers.key());
    if (const Square known = published(note(both)); known != 0) return known;
    Square united = 0;
    if (level == leaf_level) {
        Leaf cells = squares_.cells(layers.rest);
        for (int y = 0; y < leaf_side; ++y) cells[y] |= squares_.cells(layers.northbound)[y];
        united = adder_.add(cells);
    } else {
        Quarters four;
        for (int turn = 0; turn < 4; ++turn) {
            const int i = turn ^ backwards_;
            four[i] = unite({squares_.quarters(layers.rest)[i], squares_.quarters(layers.northbound)[i]},
                            level - 1);
        }
        united = adder_.add(four);
    }
    remember(both, united);
    return united;
}

}  // namespace life_hpc::detail
