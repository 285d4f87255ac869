#include "engine/backends/side_by_side.hpp"

#include "engine/board/packing.hpp"
#include "kernels/compiler/compiler.hpp"

namespace life_hpc::detail {

SideBySide::SideBySide(const Topology& topology, const kernels::Kernel& kernel)
    : kernel_(kernel),
      width_(static_cast<int>(topology.size().width)),
      height_(static_cast<int>(topology.size().height)),
      wraps_(topology.is_torus()),
      block_words_(capacity(kernel) * height_ + kernel.lanes),
      rows_(divide_up(width_, tile_side) * block_words_) {}

void SideBySide::set_rules(std::span<const Rule> rules) {
    rule_of_each_.clear();
    for (const Rule& rule : rules.size() > 1 ? rules : rules.first(0))
        rule_of_each_.push_back({rule.birth_mask(), rule.survival_mask()});
    rule_ = kernels::compile({(rules.size() > 1 ? Rule() : rules.front()).table()}, kernel_);
}

void SideBySide::advance(std::uint64_t generations) {
    if (generations == 0) return;
    kernel_.run_side_by_side(
        {*rule_, rule_of_each_, generations, width_, height_, wraps_, rows_.data(), block_words_}, scratch_);
}

void SideBySide::load(int place, const TileMap& board) {
    for_each_tile_in(board.area(), [&](TilePos pos) {
        std::copy_n(board.at(pos).rows.begin(), std::min<std::int64_t>(tile_side, height_ - pos.top()),
                    &rows_[index(place, pos.x * tile_side) + pos.top()]);
    });
}

void SideBySide::store(int place, TileMap& board) const {
    for_each_tile_in(board.area(), [&](TilePos pos) {
        const Rect cells = intersect(cells_of(pos), board.area());
        const Word* const rows = &rows_[index(place, pos.x * tile_side) + pos.top()];
        const Word columns = low_bits(cells.width);
        Tile tile{};
        for (int y = 0; y < cells.height; ++y) tile.rows[y] = rows[y] & columns;
        board.put(pos, tile);
    });
}

void SideBySide::load(int boards, const std::uint8_t* cells, std::size_t stride) {
    const int some = boards_at_once(boards, stride);
    for (int place = 0; place < boards; place += some)
        pack_board(cells + place * stride, {width_, std::int64_t{some} * height_}, &rows_[index(place, 0)],
                   block_words_);
}

void SideBySide::store(int boards, std::uint8_t* cells, std::size_t stride) const {
    const int some = boards_at_once(boards, stride);
    for (int place = 0; place < boards; place += some)
        unpack_board(&rows_[index(place, 0)], block_words_, {width_, std::int64_t{some} * height_},
                     cells + place * stride);
}

}  // namespace life_hpc::detail
