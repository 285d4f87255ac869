// An anchor is a place where something happens that is no lone object. Its surroundings are looked up in the
// later board, which gives a shift. A close cut takes what the anchor's trail leads to on the way. A wide one
// takes a square, within the radius in which all cells have moved by that shift.
#include "engine/analysis/growth/emitter_search.hpp"

#include <map>
#include <utility>

#include "engine/analysis/objects/clusters.hpp"
#include "engine/analysis/objects/limits.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::int64_t surroundings = 10;

template <class Visit>
void for_each_live_cell(const TileMap& map, const Visit& visit) {
    for (const auto& [pos, tile] : map.tiles_in_reading_order()) {
        for (int y = 0; y < tile_side; ++y)
            for_each_bit(tile->rows[y], [&, at = pos](int x) { visit(Point{at.left() + x, at.top() + y}); });
    }
}

/// The 8 x 8 cells around one.
Word patch_at(ClusterReader& reader, Point cell) {
    std::array<Word, 8> rows;
    reader.read({cell.x - 4, cell.y - 4}, rows);
    Word patch = 0;
    for (const Word row : rows) patch = patch << 8 | (row & 0xff);
    return patch;
}

std::int64_t distance(Point a, Point b) { return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y)); }

class EmitterSearch {
public:
    EmitterSearch(const Board& board, const TileMap& later, std::int64_t generations, PlaneTools& tools)
        : tools_(tools),
          board_(board),
          now_(tiles_of(board), tools.stepper),
          later_(later, tools.stepper),
          generations_(generations) {
        for_each_live_cell(later, [&](Point cell) { places_[patch_at(later_, cell)].push_back(cell); });
    }

    std::vector<Emitter> find(Cut cut) {
        std::vector<Emitter> emitters;
        TileMap explained(now_.map().topology());
        int fruitless = 0;
        for (const Point anchor : take_apart()) {
            if (!ClusterReader(explained, tools_.stepper).read({anchor.x, anchor.y, 1, 1}).empty()) continue;
            std::optional<Emitter> emitter = find_at(anchor, cut);
            if (!emitter && (++fruitless == limits::fruitless_anchors || is_spent())) break;
            if (!emitter) continue;
            explained.paste({}, tiles_of(emitter->cells()));
            if (emitter->emissions().empty()) continue;
            ClusterReader taken(tiles_of(emitter->cells()), tools_.stepper);
            std::erase_if(pieces_, [&](const Bitmap& piece) { return taken.has(piece); });
            emitters.push_back(std::move(*emitter));
        }
        return emitters;
    }

private:
    bool is_spent() const { return pieces_run_in_vain_ > limits::boards_run_in_vain * (pieces_.size() + 64); }

    /// Makes a piece of each small cluster, and of each other cell. Returns a tile's anchor, busiest first.
    std::vector<Point> take_apart() {
        const TileMap& map = now_.map();
        TileMap loose(map), restless(map);
        LargeClusters ignored(map.topology());
        const ClusterVisit add = [&](const Bitmap& cluster) {
            pieces_.push_back(cluster);
            paint(loose, cluster, false);
            if (tools_.catalogue.judge(cluster, limits::lone_period, everywhere)->repeats())
                paint(restless, cluster, false);
        };
        for (const PlacedTile& placed : map.tiles_in_reading_order()) {
            StopScope::check();
            find_clusters(now_, placed.pos, add, ignored);
        }
        for_each_live_cell(loose, [&](Point cell) { pieces_.push_back(Bitmap::of_cell(cell)); });

        ClusterReader reader(restless, tools_.stepper);
        std::multimap<std::uint64_t, Point, std::greater<>> by_deaths;
        for (const PlacedTile& placed : restless.tiles_in_reading_order()) {
            Bitmap next_but_one = now_.read(grown(cells_of(placed.pos), 2));
            for (const int generation : {0, 1}) tools_.stepper.step(next_but_one, generation);
            const Bitmap dying = reader.read(cells_of(placed.pos)) -= next_but_one;
            if (!dying.empty()) by_deaths.emplace(dying.population(), dying.first_cell());
        }
        std::vector<Point> anchors;
        for (const auto& [deaths, anchor] : by_deaths) anchors.push_back(anchor);
        // For now, a gun of still lifes may have all its gliders in free flight.
        if (anchors.empty() && !pieces_.empty())
            anchors.push_back(std::ranges::max(pieces_, {}, &Bitmap::population).first_cell());
        return anchors;
    }

    std::optional<Emitter> find_at(Point anchor, Cut cut) {
        const auto radius_of = [&](const Bitmap& piece) { return distance(piece.corner(), anchor); };
        std::ranges::stable_sort(pieces_, {}, radius_of);
        // The shifts, by how many of the nearest pieces they suit.
        std::multimap<std::size_t, Point, std::greater<>> shifts;
        for (const Point shift : shifts_of(anchor)) {
            StopScope::check();
            const auto has_moved = [&](const Bitmap& piece) { return later_.has(piece, shift); };
            shifts.emplace(std::ranges::find_if_not(pieces_, has_moved) - pieces_.begin(), shift);
        }
        constexpr std::size_t most_shifts = 2;
        while (shifts.size() > most_shifts) shifts.erase(std::prev(shifts.end()));

        for (const auto& [suited, shift] : shifts) {
            if (suited == 0) break;
            if (cut == Cut::close_if_possible) {
                if (std::optional<Emitter> emitter = try_cut(pieces_on_trail(anchor, shift), shift))
                    return emitter;
            }
            // A cut through an object spoils it, and the oldest part of a trail may be out of the ordinary.
            const std::int64_t widest = radius_of(pieces_[suited - 1]);
            for (std::size_t tenths = 10, tried = 0; tenths >= 5; --tenths) {
                const auto end = std::ranges::upper_bound(
                    pieces_, widest * static_cast<std::int64_t>(tenths) / 10, {}, radius_of);
                const std::size_t count = std::min<std::size_t>(end - pieces_.begin(), suited);
                if (std::exchange(tried, count) == count) continue;
                if (std::optional<Emitter> emitter = try_cut(std::span(pieces_).first(count), shift))
                    return emitter;
            }
        }
        return std::nullopt;
    }

    std::optional<Emitter> try_cut(std::span<const Bitmap> pieces, Point shift) {
        if (pieces.empty() || is_spent()) return std::nullopt;
        Board cells = Board::open_plane();
        for (const Bitmap& piece : pieces) paint(tiles_of(cells), piece);
        std::optional<Emitter> emitter = Emitter::of(cells, {generations_, shift}, tools_);
        if (!emitter) pieces_run_in_vain_ += pieces.size();
        return emitter;
    }

    /// Those that come to lie on it, so that it has made or touched them. None if that is costly to find out.
    std::vector<Bitmap> pieces_on_trail(Point anchor, Point shift) {
        const Rect from{anchor.x, anchor.y, 1, 1};
        const Rect window = grown(enclose(from, moved(from, shift)), limits::object_side / 2);
        if (std::max(window.width, window.height) > limits::traced_side ||
            generations_ > limits::traced_piece_generations / std::ssize(pieces_))
            return {};
        if (!ever_alive_) {
            ever_alive_.emplace(now_.map());
            Universe universe = tools_.start_on_tiles(board_);
            constexpr std::int64_t stride = 4;  // in which nothing gets out of its own cluster
            for (std::int64_t time = generations_ % stride; time <= generations_; time += stride) {
                run_to(universe, time);
                ever_alive_->paste({}, tiles_of(universe.board()));
            }
        }
        Bitmap trail = ClusterReader(*ever_alive_, tools_.stepper)
                           .read(window)
                           .clusters_of(Bitmap::filled(moved(from, shift)));
        trail.move_by({-shift.x, -shift.y});
        std::vector<Bitmap> pieces;
        std::ranges::copy_if(pieces_, std::back_inserter(pieces), [&](const Bitmap& piece) {
            return trail.at(piece.first_cell()) && later_.has(piece, shift);
        });
        return pieces;
    }

    /// Those after which its surroundings are the same, from the shortest.
    std::vector<Point> shifts_of(Point anchor) {
        const Bitmap around = now_.read(grown({anchor.x, anchor.y, 1, 1}, surroundings));
        std::vector<Point> shifts;
        for (const Point place : places_[patch_at(now_, anchor)]) {
            const Point shift{place.x - anchor.x, place.y - anchor.y};
            if (distance(shift, {}) <= generations_ &&
                later_.read(moved(around.box(), shift)).same_shape(around))
                shifts.push_back(shift);
        }
        std::ranges::stable_sort(shifts, {}, [](Point shift) { return distance(shift, {}); });
        return shifts;
    }

    PlaneTools& tools_;
    const Board& board_;
    ClusterReader now_, later_;
    std::int64_t generations_;
    std::unordered_map<Word, std::vector<Point>> places_;  // of the later board's cells, by their patch
    std::vector<Bitmap> pieces_;                           // that no emitter has taken
    std::optional<TileMap> ever_alive_;                    // on the way, once it is needed
    std::size_t pieces_run_in_vain_ = 0;
};

}  // namespace

std::vector<Emitter> find_emitters(const Board& board, const TileMap& later, std::int64_t generations,
                                   Cut cut, PlaneTools& tools) {
    return EmitterSearch(board, later, generations, tools).find(cut);
}

}  // namespace life_hpc::detail
