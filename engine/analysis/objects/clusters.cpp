#include "engine/analysis/objects/clusters.hpp"

#include <numeric>

#include "engine/analysis/bitmaps/flood.hpp"

namespace life_hpc::detail {
namespace {

/// A word's width of the board, with its envelope.
class Window {
public:
    static constexpr int height = 88;
    /// A cluster that stays within these is all there.
    static constexpr Rect middle{kernels::sparse_depth + 2, 3, kernels::sparse_columns - 4, height - 6};
    static constexpr int largest_cluster = middle.width - 4;

    /// Around these cells.
    Window(ClusterReader& reader, const Rect& cells)
        : corner{cells.x - (64 - cells.width) / 2, cells.y - (height - cells.height) / 2} {
        reader.read(corner, live);
        envelope_ = live;
        reader.stepper().step_rows(envelope_);
        const Rect known =
            moved(intersect(reader.bounds(), grown(moved(middle, corner), 2)), {-corner.x, -corner.y});
        const Word columns = low_bits(known.width) << known.x;
        for (int y = 0; y < height; ++y)
            envelope_[y] =
                y >= known.y && y < known.y + known.height ? (envelope_[y] | live[y]) & columns : 0;
    }

    /// Finds the cluster of a live cell, as far as it shows, and returns its envelope's box.
    Rect find(Point cell) {
        flood_.start(static_cast<int>(cell.y - corner.y), Word{1} << (cell.x - corner.x));
        return moved(flood_.fill(envelope_.data()), corner);
    }
    bool shows_all_of(const Rect& box) const { return contains(moved(middle, corner), box); }

    /// Moves that cluster's live cells to a trimmed bitmap.
    void take(Bitmap& bitmap) {
        std::array<Word, height> rows;
        Word columns = 0;
        int top = height;
        int end = 0;
        for (int y = flood_.top(); y < flood_.end(); ++y) {
            columns |= rows[y] = live[y] & flood_.rows()[y];
            live[y] ^= rows[y];
            top = std::min(top, rows[y] == 0 ? height : y);
            end = rows[y] == 0 ? end : y + 1;
        }
        const Rect across = box_of_bits(0, 0, columns, 1);
        bitmap.clear({corner.x + across.x, corner.y + top, across.width, end - top});
        for (int y = top; y < end; ++y) bitmap.column(0)[y - top] = rows[y] >> across.x;
    }
    void paint_envelope(Bitmap& bitmap) { bitmap.paint(corner, std::span(flood_.rows(), height)); }

    const Point corner;
    std::array<Word, height> live;

private:
    std::array<Word, height> envelope_;
    Flood<height> flood_;
};

bool is_small(const Rect& box) { return std::max(box.width, box.height) <= Window::largest_cluster; }

/// Takes the cell's cluster out of the window, and gives all of it unless it is large.
bool take_small_cluster(ClusterReader& reader, Window& window, Point cell, Bitmap& cluster) {
    Rect box = window.find(cell);
    window.take(cluster);
    for (bool whole = window.shows_all_of(box); !whole && is_small(box);) {
        Window centred(reader, box);
        box = centred.find(cell);
        whole = centred.shows_all_of(box);
        centred.take(cluster);
    }
    return is_small(box);
}

}  // namespace

void find_clusters(ClusterReader& reader, TilePos pos, const ClusterVisit& visit, LargeClusters& large) {
    constexpr int half = tile_side / 2;
    const Tile& tile = reader.map().at(pos);
    const Word columns = std::reduce(tile.rows.begin(), tile.rows.end(), Word{0}, std::bit_or());
    Bitmap cluster;
    for (const int left : {0, half}) {
        if ((columns >> left & low_bits(half)) == 0) continue;
        const Rect own = intersect({pos.left() + left, pos.top(), half, tile_side}, reader.map().area());
        Window window(reader, own);
        const Word own_columns = low_bits(own.width) << (own.x - window.corner.x);
        std::optional<Bitmap> large_parts;
        for (std::int64_t y = own.y; y < own.y + own.height; ++y) {
            while (const Word row = window.live[y - window.corner.y] & own_columns) {
                const Point cell{window.corner.x + std::countr_zero(row), y};
                if (!take_small_cluster(reader, window, cell, cluster)) {
                    window.paint_envelope(large_parts ? *large_parts : large_parts.emplace(grown(own, 1)));
                } else if (cluster.first_cell() == cell) {
                    visit(cluster);
                }
            }
        }
        if (large_parts) large.add(*large_parts);
    }
}

}  // namespace life_hpc::detail
