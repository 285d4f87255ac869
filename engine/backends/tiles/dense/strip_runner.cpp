#include "engine/backends/tiles/dense/strip_runner.hpp"

#include <algorithm>

namespace life_hpc::detail {

/// The walls that cross the piece's margins, counted from its top left.
template <class Column, class Row>
void StripRunner::for_each_wall(const Piece& piece, Column&& column, Row&& row) const {
    const Rect bounds = moved(piece.map->topology().bounds(), {-piece.cells.x, -piece.cells.y});
    const int reach = context_.reach();
    if (bounds.x > -reach) column(bounds.x - 1);
    if (bounds.x + bounds.width < piece.cells.width + reach) column(bounds.x + bounds.width);
    for (int depth = 0; depth < context_.rule.range(); ++depth) {
        if (bounds.y - depth > -reach) row(bounds.y - 1 - depth);
        if (bounds.y + bounds.height + depth < piece.cells.height + reach)
            row(bounds.y + bounds.height + depth);
    }
}

void StripRunner::run(const Schedule& schedule, const StripPart& part, Flanks& flanks) {
    const std::span<const Piece> pieces = schedule.pieces_of(*part.strip);
    pieces_.assign(pieces.begin(), pieces.end());
    for (Piece& piece : pieces_)
        piece.cells = {piece.cells.x + part.x, piece.cells.y, part.width, piece.cells.height};
    margin_ = schedule.whole ? 0 : context_.strip_margin();
    is_ring_ = part.strip->is_ring;
    upper_margin_ = is_ring_ || schedule.whole ? 0 : context_.reach();
    folds_ = part.strip->folds;
    Flanks::Link link(flanks, schedule, part);
    link_ = &link;

    const std::size_t earlier_changes = findings_.changes.size();
    if (schedule.whole) {
        const TileMap& map = *pieces.front().map;
        context_.kernel.run_whole({*context_.compiled.rule, context_.depth, static_cast<int>(map.width()),
                                   static_cast<int>(map.height()), map.topology().is_torus()},
                                  *this, scratch_);
    } else {
        const bool has_walls = find_wall_columns();

        claim.take(part, margin_, schedule.abreast);
        context_.kernel.run({.rule = *context_.compiled.rule,
                             .generations = context_.computed_generations(),
                             .folds = folds_,
                             .width = part.width,
                             .batch = context_.blocking.batch(folds_, context_.looks_ahead()),
                             .has_walls = has_walls,
                             .wall_columns = wall_columns_,
                             .counts = findings_.strip_counts,
                             .measures = std::max(context_.measures, 1),
                             .flanks = &link,
                             .automaton = context_.automaton},
                            *this, link.scratch_or(scratch_));
        claim.release();
        findings_.flanks += link.took();
    }
    condense_changes(earlier_changes);
    ++(part.x == 0 ? findings_.strips : findings_.split_strips);
    for (const Piece& piece : pieces_)
        findings_.cells += static_cast<double>(piece.cells.width * piece.cells.height);
}

/// A strip crosses each sector once for every column of tiles. What is merged here, no single thread has to.
void StripRunner::condense_changes(std::size_t first) {
    std::vector<SectorChange>& changes = findings_.changes;
    std::ranges::sort(std::span(changes).subspan(first), {}, &SectorChange::key);
    std::size_t end = first;
    for (std::size_t i = first; i < changes.size(); ++i) {
        if (end > first && changes[end - 1].key == changes[i].key) {
            changes[end - 1].cells = enclose(changes[end - 1].cells, changes[i].cells);
            changes[end - 1].rows += changes[i].rows;
        } else {
            changes[end] = changes[i];
            changes[end++].notes = context_.change_map->find(changes[i].key);
        }
    }
    changes.resize(end);
}

bool StripRunner::find_wall_columns() {
    wall_columns_.clear();
    bool any_row = false;
    for (const Piece& piece : pieces_) {
        for_each_wall(
            piece,
            [&](std::int64_t column) {
                if (std::count(wall_columns_.begin(), wall_columns_.end(), column) == 0)
                    wall_columns_.push_back(column);
            },
            [&](std::int64_t) { any_row = true; });
    }
    return any_row || !wall_columns_.empty();
}

std::int64_t StripRunner::width_before(std::int64_t block) {
    const std::int64_t width = claim.reach(64 * (block + 1));
    for (Piece& piece : pieces_) piece.cells.width = width;
    return width;
}

void StripRunner::list_tiles(const Piece& piece, int plane, std::int64_t x, std::vector<const Word*>& tiles) {
    // Beyond the margin, other threads may be replacing tiles.
    if (x < 0 || x >= std::min(piece.map->width(), piece.cells.x + piece.cells.width + margin_)) return;
    for_each_sector_in({x, piece.cells.y, 1, piece.cells.height}, [&](SectorKey key, const Rect& part) {
        const Sector* const sector = reader_.find_sector(piece.map->plane(plane), key);
        Tile* const* const slots = sector ? sector->slot(TilePos::of_cell(x, part.y)) : nullptr;
        for (std::int64_t i = 0; i * tile_side < part.height; ++i)
            tiles.push_back((slots && slots[i] ? slots[i] : &empty_tile)->rows.data());
    });
}

std::span<const Word* const> StripRunner::tiles_for(std::int64_t loading, std::int64_t storing) {
    next_tiles_.clear();
    const std::int64_t width = pieces_.front().cells.width;
    if (width < tuning::least_width_worth_fetching) return {};
    if (64 * loading >= width && link_->adjoins_flank(width)) loading = -1;
    for (const Piece& piece : pieces_) {
        for (int plane = 0; plane < piece.map->planes(); ++plane) {
            if (storing >= 0) list_tiles(piece, plane, piece.cells.x + 64 * storing, next_tiles_);
            if (loading < 0) continue;
            const std::int64_t x = piece.cells.x - margin_ + 64 * loading;
            if (x % tile_side != 0) list_tiles(piece, plane, x + 63, next_tiles_);
            list_tiles(piece, plane, x, next_tiles_);
        }
    }
    return next_tiles_;
}

kernels::LentBlock StripRunner::lend(std::int64_t block, int plane) {
    const Piece& piece = pieces_.front();
    const std::int64_t x = piece.cells.x - margin_ + 64 * block;
    if (!is_ring_) return {};
    lent_tiles_.clear();
    list_tiles(piece, plane, x, lent_tiles_);
    list_tiles(piece, plane, x + 63, lent_tiles_);
    if (std::ssize(lent_tiles_) * tile_side != 2 * piece.cells.height) return {};
    return {lent_tiles_.data(), &lent_tiles_[lent_tiles_.size() / 2], static_cast<int>(x % tile_side)};
}

void StripRunner::load(std::int64_t block, int plane, Word* rows) {
    for (const Piece& piece : pieces_) {
        const Rect& cells = piece.cells;
        const auto columns =
            static_cast<int>(std::min<std::int64_t>(64, cells.width + 2 * margin_ - 64 * block));
        reader_.read(piece.map->plane(plane), cells.x - margin_ + 64 * block, cells.y - upper_margin_,
                     columns, cells.height + 2 * upper_margin_, rows + piece.row);
    }
}

Rect StripRunner::unshared_part_of(const Rect& cells) const {
    const std::int64_t margin = writer_.shared_margin();
    const std::int64_t left = link_->gave() ? 0 : margin;
    const std::int64_t right = link_->took() ? 0 : margin;
    const std::int64_t top = is_ring_ ? 0 : margin;
    return {cells.x + left, cells.y + top, cells.width - left - right, cells.height - 2 * top};
}

void StripRunner::store(std::int64_t block, int plane, const Word* rows) {
    for (const Piece& piece : pieces_) {
        const Rect& cells = piece.cells;
        const Rect unshared = unshared_part_of(cells);
        for (std::int64_t y = 0; y < cells.height; y += tile_side) {
            writer_.write(piece.map->plane(plane), unshared,
                          TilePos::of_cell(cells.x + 64 * block, cells.y + y),
                          rows + piece.row + upper_margin_ + y);
        }
    }
}

void StripRunner::mark(Word* rows) {
    std::fill_n(rows, folds_ * context_.kernel.rows_per_fold(), 0);
    for (const Piece& piece : pieces_) {
        Word* first = rows + piece.row + upper_margin_;
        Word walls = 0;
        for_each_wall(
            piece,
            [&](std::int64_t column) {
                const auto index =
                    std::find(wall_columns_.begin(), wall_columns_.end(), column) - wall_columns_.begin();
                walls |= Word{1} << (kernels::first_wall_column_bit + index);
            },
            [&](std::int64_t row) { first[row] = Word{1} << kernels::wall_row_bit; });
        for (std::int64_t y = -upper_margin_; y < piece.cells.height + upper_margin_; ++y) first[y] |= walls;
        for (std::int64_t y = 0; y < piece.cells.height; ++y) first[y] |= Word{1} << kernels::counted_row_bit;
    }
}

}  // namespace life_hpc::detail
