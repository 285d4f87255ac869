#include "engine/algorithms/tiles/worker.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <optional>
#include <utility>

#include "engine/base/memory.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::detail {
namespace {

/// Puts new rows in tiles' slots, taking and giving back their memory in batches.
class Replacer {
public:
    explicit Replacer(const kernels::RowFunctions& functions) : functions_(functions) {}

    void replace(Grid& grid, Tile*& slot, const Word* rows) {
        if (slot == nullptr) slot = stock_of(grid).take();
        if (functions_.copy(rows, slot->rows.data()) == 0)
            stock_of(grid).give_back(std::exchange(slot, nullptr));
    }

private:
    TileStock& stock_of(Grid& grid) {
        if (std::exchange(grid_, &grid) != &grid) stock_.emplace(grid.pool());
        return *stock_;
    }

    const kernels::RowFunctions& functions_;
    Grid* grid_ = nullptr;
    std::optional<TileStock> stock_;
};

std::uint64_t digest_term(TilePos pos, const Word* rows) {
    Tile tile;
    std::memcpy(tile.rows.data(), rows, sizeof tile);
    return tile.empty() ? 0 : digest_of(pos, tile);
}

}  // namespace

/// Moves one strip's cells between the tiles and the kernel.
class Worker::Transfer final : public kernels::StripIo {
public:
    Transfer(Worker& worker, const PassContext& context, std::span<const Piece> pieces, int margin,
             int sheets)
        : worker_(worker),
          context_(context),
          reader_(context.ghosts, context.kernel.rows),
          pieces_(pieces),
          margin_(margin),
          sheets_(sheets) {
        for (const Piece& piece : pieces) {
            for_each_wall(
                piece,
                [&](std::int64_t column) {
                    if (std::count(wall_columns.begin(), wall_columns.end(), column) == 0)
                        wall_columns.push_back(column);
                    has_walls = true;
                },
                [&](std::int64_t) { has_walls = true; });
        }
    }

    void load(std::int64_t block, Word* rows) override {
        for (const Piece& piece : pieces_) {
            const Rect& cells = piece.cells;
            const auto columns =
                static_cast<int>(std::min<std::int64_t>(64, cells.width + 2 * margin_ - 64 * block));
            reader_.read(*piece.grid, cells.x - margin_ + 64 * block, cells.y - margin_, columns,
                         cells.height + 2 * margin_, rows + piece.row);
        }
    }

    void store(std::int64_t block, const Word* rows) override {
        for (const Piece& piece : pieces_) {
            const Rect& cells = piece.cells;
            for (std::int64_t y = cells.y / sector_cells * sector_cells; y < cells.y + cells.height;
                 y += sector_cells) {
                const Rect column = intersect(cells, {cells.x + 64 * block, y, tile_side, sector_cells});
                store_column(piece, column, rows + piece.row + margin_ + (column.y - cells.y));
            }
        }
    }

    void mark(Word* rows) override {
        std::fill_n(rows, sheets_ * context_.kernel.rows_per_sheet(), 0);
        for (const Piece& piece : pieces_) {
            Word* first = rows + piece.row + margin_;
            Word walls = 0;
            for_each_wall(
                piece,
                [&](std::int64_t column) {
                    const auto index =
                        std::find(wall_columns.begin(), wall_columns.end(), column) - wall_columns.begin();
                    walls |= Word{1} << (kernels::first_wall_column_bit + index);
                },
                [&](std::int64_t row) { first[row] = Word{1} << kernels::wall_row_bit; });
            for (std::int64_t y = -margin_; y < piece.cells.height + margin_; ++y) first[y] |= walls;
            for (std::int64_t y = 0; y < piece.cells.height; ++y)
                first[y] |= Word{1} << kernels::counted_row_bit;
        }
    }

    bool has_walls = false;
    std::vector<std::int64_t> wall_columns;

private:
    /// The walls that cross the piece's margins, counted from its top left.
    template <class Column, class Row>
    void for_each_wall(const Piece& piece, Column&& column, Row&& row) const {
        const Topology& topology = piece.grid->topology();
        const Rect& cells = piece.cells;
        topology.across().for_each_wall(cells.x - margin_, cells.x + cells.width + margin_,
                                        [&](std::int64_t x) { column(x - cells.x); });
        topology.down().for_each_wall(cells.y - margin_, cells.y + cells.height + margin_,
                                      [&](std::int64_t y) { row(y - cells.y); });
    }

    /// Stores up to a sector's height of tiles. If most of them changed, one change stands for them all.
    void store_column(const Piece& piece, const Rect& column, const Word* rows) {
        Findings& found = worker_.findings;
        const std::size_t old_changes = found.changes.size();
        for (std::int64_t y = column.y / tile_side * tile_side; y < column.y + column.height;
             y += tile_side) {
            const Rect cells = intersect(column, {column.x, y, tile_side, tile_side});
            store_tile(piece, cells, rows + (cells.y - column.y));
        }
        const std::size_t changed = found.changes.size() - old_changes;
        if (changed >= 4 && 3 * changed >= 2 * static_cast<std::size_t>(column.height / tile_side)) {
            found.changes[old_changes] =
                std::accumulate(found.changes.end() - changed, found.changes.end(), Rect{}, enclose);
            found.changes.resize(old_changes + 1);
            found.clustered_tiles += changed;
        } else {
            found.scattered_tiles += changed;
        }
    }

    void store_tile(const Piece& piece, const Rect& cells, const Word* rows) {
        const TilePos pos = TilePos::of_cell(cells.x, cells.y);
        Tile*& slot = reader_.sector_at(*piece.grid, pos)->tiles[Sector::index_of(pos)];
        const Word* old = (slot ? slot : &empty_tile)->rows.data();
        Tile patched;
        if (cells.width < tile_side || cells.height < tile_side) {
            context_.kernel.rows.copy(old, patched.rows.data());
            Word* const first = &patched.rows[cells.y - pos.top()];
            const std::int64_t shift = cells.x - pos.left();
            const Word replaced = low_bits(cells.width) << shift;
            for (std::int64_t y = 0; y < cells.height; ++y)
                first[y] ^= (first[y] ^ rows[y] << shift) & replaced;
            rows = patched.rows.data();
        }
        const Word columns = context_.kernel.rows.changed_columns(old, rows);
        if (columns == 0) return;

        if (context_.note_changes) {
            std::int64_t top = cells.y - pos.top();
            std::int64_t bottom = top + cells.height;
            while (old[top] == rows[top]) ++top;
            while (old[bottom - 1] == rows[bottom - 1]) --bottom;
            const int left = std::countr_zero(columns);
            worker_.findings.changes.push_back({pos.left() + left, pos.top() + top,
                                                tile_side - std::countl_zero(columns) - left, bottom - top});
        }
        if (context_.note_digest)
            worker_.findings.digest_change += digest_term(pos, rows) - digest_term(pos, old);

        const Rect& whole = piece.cells;
        const Rect unshared{whole.x + margin_, whole.y + margin_, whole.width - 2 * margin_,
                            whole.height - 2 * margin_};
        if (intersect(cells, unshared) == cells) {
            replacer_.replace(*piece.grid, slot, rows);
        } else {
            context_.kernel.rows.copy(rows, worker_.hold(*piece.grid, slot).rows.data());
        }
    }

    Worker& worker_;
    const PassContext& context_;
    TileReader reader_;
    Replacer replacer_{context_.kernel.rows};
    std::span<const Piece> pieces_;
    int margin_;
    int sheets_;
};

void Findings::clear() {
    changes.clear();
    clustered_tiles = scattered_tiles = digest_change = strips = 0;
    populations.fill(0);
}

void Findings::add(const Findings& other, int counted_generations) {
    changes.insert(changes.end(), other.changes.begin(), other.changes.end());
    clustered_tiles += other.clustered_tiles;
    scattered_tiles += other.scattered_tiles;
    digest_change += other.digest_change;
    strips += other.strips;
    for (int i = 0; i < counted_generations; ++i) populations[i] += other.populations[i];
}

void Worker::run(const PassContext& context, const Schedule& schedule, const Strip& strip) {
    ++findings.strips;
    const std::span<const Piece> pieces = schedule.pieces_of(strip);
    const kernels::RuleMasks rule{context.rule.birth_mask(), context.rule.survival_mask()};
    Transfer transfer(*this, context, pieces, schedule.whole ? 0 : schedule.depth, strip.sheets);
    if (schedule.whole) {
        const Grid& grid = *pieces.front().grid;
        return context.kernel.run_whole({rule, schedule.depth, static_cast<int>(grid.width()),
                                         static_cast<int>(grid.height()), grid.topology().wraps()},
                                        transfer, scratch_);
    }
    counts_.assign(context.count ? schedule.depth * 8 * context.kernel.lanes : 0, 0);
    context.kernel.run({.rule = rule,
                        .generations = schedule.depth,
                        .sheets = strip.sheets,
                        .width = pieces.front().cells.width,
                        .batch = context.blocking.batch(strip.sheets),
                        .has_walls = transfer.has_walls,
                        .wall_columns = transfer.wall_columns,
                        .counts = counts_,
                        .count_by_bin = schedule.by_tile},
                       transfer, scratch_);
    if (context.count) note_counts(context, schedule, strip);
}

void Worker::note_counts(const PassContext& context, const Schedule& schedule, const Strip& strip) {
    const std::size_t bins = counts_.size() / schedule.depth;
    for (std::size_t i = 0; i < counts_.size(); ++i) findings.populations[i / bins] += counts_[i];
    if (!schedule.by_tile) return;
    const std::span<const Piece> tiles = schedule.pieces_of(strip);
    for (std::size_t bin = 0; bin < tiles.size(); ++bin) {
        const TilePos pos = TilePos::of_cell(tiles[bin].cells.x, tiles[bin].cells.y);
        Tally::Phases& phases = context.tally->of(pos);
        for (int phase = 0; phase < shallow_depth; ++phase) {
            findings.populations[phase] -= phases[phase];
            phases[phase] = static_cast<std::uint16_t>(counts_[phase * bins + bin]);
        }
    }
}

Tile& Worker::hold(Grid& grid, Tile*& slot) {
    if (held_count_ == held_.size() * HeldTiles::capacity) {
        constexpr std::size_t groups_between_checks = (2 << 20) / sizeof(HeldTiles);
        if ((held_.size() + 1) % groups_between_checks == 0) require_headroom(16 << 20);
        held_.push_back(std::make_unique_for_overwrite<HeldTiles>());
    }
    HeldTiles& group = *held_[held_count_ / HeldTiles::capacity];
    const std::size_t index = held_count_++ % HeldTiles::capacity;
    group.places[index] = {&grid, &slot};
    return group.tiles[index];
}

void Worker::commit(const PassContext& context) {
    Replacer replacer(context.kernel.rows);
    for (std::size_t i = 0; i < held_count_; ++i) {
        const HeldTiles& group = *held_[i / HeldTiles::capacity];
        const auto [grid, slot] = group.places[i % HeldTiles::capacity];
        replacer.replace(*grid, *slot, group.tiles[i % HeldTiles::capacity].rows.data());
    }
    held_count_ = 0;
}

}  // namespace life_hpc::detail
