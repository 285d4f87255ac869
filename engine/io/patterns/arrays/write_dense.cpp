// The formats that spell out every cell: plaintext, .npy, PBM and PGM.

#include <algorithm>
#include <cstring>

#include "engine/board/packing.hpp"
#include "engine/io/patterns/row_writer.hpp"

namespace life_hpc::detail {
namespace {

/// Spells out every cell of an area.
class AreaWriter : public RowWriter {
public:
    AreaWriter(std::unique_ptr<TextOutput> output, std::string_view header, const Rect& area,
               const CellCoding& coding)
        : RowWriter(std::move(output), header), area_(area), coding_(coding), next_{area.x, area.y} {}

protected:
    /// So many cells of the present row have been written, up to `text`.
    void wrote_cells(std::int64_t count, char* text) {
        next_.x += count;
        if (next_.x == area_.x + area_.width) {
            next_ = {area_.x, next_.y + 1};
            if (coding_.line_ends) *text++ = '\n';
        }
        wrote_up_to(text);
    }

    Rect area_;
    CellCoding coding_;
    Point next_;  // the first cell that is not written
};

class DenseWriter final : public AreaWriter {
public:
    using AreaWriter::AreaWriter;

private:
    /// The area's words need not be the tiles', so a tile's word may lie across two.
    void write_word(std::int64_t x, std::int64_t y, Word bits) override {
        while (next_.y < y || next_.x + tile_side <= x) put();
        if (x < next_.x) {
            held_ |= bits >> (next_.x - x);
            return;
        }
        const std::int64_t shift = x - next_.x;
        held_ |= bits << shift;
        if (const Word spill = bits >> 1 >> (tile_side - 1 - shift)) {
            put();
            held_ = spill;
        }
    }

    void write_end() override {
        while (next_.y < area_.y + area_.height) put();
    }

    void put() {
        const std::int64_t count = std::min<std::int64_t>(area_.x + area_.width - next_.x, tile_side);
        char* text = room();
        if (coding_.packed) {
            const Word bytes = with_bytes_mirrored(held_);
            std::memcpy(text, &bytes, sizeof bytes);
            text += divide_up(count, 8);
        } else {
            unpack_cells(held_, reinterpret_cast<std::uint8_t*>(text), tile_side);
            const char dead = coding_.dead;
            const auto change = static_cast<char>(coding_.dead ^ coding_.alive);
            for (int i = 0; i < tile_side; ++i) text[i] = static_cast<char>(dead ^ (-text[i] & change));
            text += count;
        }
        held_ = 0;
        wrote_cells(count, text);
    }

    Word held_ = 0;  // the next cell and the 63 after it
};

class StateDenseWriter final : public AreaWriter {
public:
    using AreaWriter::AreaWriter;

private:
    void write_word(std::int64_t x, std::int64_t y, Word /*bits*/) override {
        for_each_run([&](int bit, int length, int state) {
            fill_up_to({x + bit, y}, coding_.dead);
            fill_up_to({x + bit + length, y}, static_cast<char>(coding_.alive + state - 1));
        });
    }

    void write_end() override { fill_up_to({area_.x, area_.y + area_.height}, coding_.dead); }

    /// `end` may be just past its row.
    void fill_up_to(Point end, char cell) {
        while (next_.y < end.y || (next_.y == end.y && next_.x < end.x)) {
            const std::int64_t right = next_.y < end.y ? area_.x + area_.width : end.x;
            const std::int64_t count = std::min<std::int64_t>(right - next_.x, slack - 1);
            wrote_cells(count, std::fill_n(room(), count, cell));
        }
    }
};

}  // namespace

std::unique_ptr<RowWriter> dense_writer(std::unique_ptr<TextOutput> output, std::string_view header,
                                        const Rect& area, const CellCoding& coding) {
    if (coding.has_states) return std::make_unique<StateDenseWriter>(std::move(output), header, area, coding);
    return std::make_unique<DenseWriter>(std::move(output), header, area, coding);
}

}  // namespace life_hpc::detail
