#pragma once

#include "engine/backends/tiles/dense/claim.hpp"
#include "engine/backends/tiles/dense/flanks.hpp"
#include "engine/backends/tiles/tile_writer.hpp"

namespace life_hpc::detail {

/// Feeds strips to the kernel, and takes their cells back.
class StripRunner final : private kernels::StripIo {
public:
    StripRunner(const PassContext& context, TileReader& reader, TileWriter& writer, Findings& findings)
        : context_(context), reader_(reader), writer_(writer), findings_(findings) {}

    void run(const Schedule& schedule, const StripPart& part, Flanks& flanks);

    Claim claim;

private:
    void load(std::int64_t block, int plane, Word* rows) override;
    kernels::LentBlock lend(std::int64_t block, int plane) override;
    void store(std::int64_t block, int plane, const Word* rows) override;
    void mark(Word* rows) override;
    std::int64_t width_before(std::int64_t block) override;

    std::span<const Word* const> tiles_for(std::int64_t loading, std::int64_t storing) override;

    /// Adds the rows of the piece's tiles that hold this column of the board.
    void list_tiles(const Piece& piece, int plane, std::int64_t x, std::vector<const Word*>& tiles);
    /// That no other task reads.
    Rect unshared_part_of(const Rect& cells) const;
    void condense_changes(std::size_t first);
    /// Returns whether there is any wall.
    bool find_wall_columns();
    template <class Column, class Row>
    void for_each_wall(const Piece& piece, Column&& column, Row&& row) const;

    const PassContext& context_;
    TileReader& reader_;
    TileWriter& writer_;
    Findings& findings_;
    kernels::Scratch scratch_;
    // Of the present part.
    std::vector<Piece> pieces_;
    std::vector<std::int64_t> wall_columns_;
    std::vector<const Word*> next_tiles_, lent_tiles_;
    bool is_ring_ = false;
    const Flanks::Link* link_ = nullptr;

    int margin_ = 0;
    int upper_margin_ = 0;  // and lower
    int folds_ = 0;
};

}  // namespace life_hpc::detail
