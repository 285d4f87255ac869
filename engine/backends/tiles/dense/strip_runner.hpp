#pragma once

#include "engine/backends/tiles/dense/claim.hpp"
#include "engine/backends/tiles/tile_writer.hpp"

namespace life_hpc::detail {

/// Feeds strips to the kernel, and takes their cells back.
class StripRunner final : private kernels::StripIo {
public:
    StripRunner(const PassContext& context, TileReader& reader, TileWriter& writer, Findings& findings)
        : context_(context), reader_(reader), writer_(writer), findings_(findings) {}

    void run(const Schedule& schedule, const StripPart& part);

    Claim claim;

private:
    void load(std::int64_t block, Word* rows) override;
    void store(std::int64_t block, const Word* rows) override;
    void mark(Word* rows) override;
    std::int64_t width_before(std::int64_t block) override;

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
    int margin_ = 0;
    int folds_ = 0;
};

}  // namespace life_hpc::detail
