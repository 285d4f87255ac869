#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "engine/base/stopping.hpp"
#include "engine/board/packing.hpp"
#include "engine/io/text/text_output.hpp"

namespace life_hpc::detail {

/// Turns tiles, which come in reading order, into rows of cells, and buffers the text that is made of them.
/// Without finish(), a file is left untouched.
class RowWriter {
public:
    virtual ~RowWriter() = default;
    /// A tile in each plane.
    void add(TilePos pos, std::span<const Tile> planes) {
        if (pos.top() != top_) write_tile_row();
        top_ = pos.top();
        lefts_.push_back(pos.left());
        tiles_.insert(tiles_.end(), planes.begin(), planes.end());
    }
    void finish() {
        write_tile_row();
        write_end();
        flush();
        output_->finish();
    }

protected:
    /// The most that may be written after one call to room().
    static constexpr std::size_t slack = 1024;

    RowWriter(std::unique_ptr<TextOutput> output, std::string_view header) : output_(std::move(output)) {
        output_->write(header);
    }
    /// Called in reading order for each word with a live cell; bit 0 is at x.
    virtual void write_word(std::int64_t x, std::int64_t y, Word bits) = 0;
    virtual void write_end() = 0;

    /// During write_word(): calls visit(bit, length, state) for each run of equal cells that are not 0.
    template <class Visit>
    void for_each_run(const Visit& visit) const {
        std::array<std::uint8_t, tile_side + 1> states{};
        for (int plane = 0; plane < std::ssize(present_); ++plane)
            add_plane(plane, present_[plane].rows[row_], states.data(), tile_side);
        for (Word rest = present_[0].rows[row_]; rest != 0;) {
            const int first = std::countr_zero(rest);
            int end = first + 1;
            while (states[end] == states[first]) ++end;
            visit(first, end - first, states[first]);
            rest &= ~low_bits(end);
        }
    }

    char* room() {
        if (used_ + slack > buffer_.size()) flush();
        return buffer_.data() + used_;
    }
    void wrote_up_to(const char* end) { used_ = end - buffer_.data(); }

private:
    void write_tile_row() {
        const std::size_t planes = tiles_.size() / std::max<std::size_t>(lefts_.size(), 1);
        for (row_ = 0; row_ < tile_side; ++row_) {
            for (std::size_t i = 0; i < lefts_.size(); ++i) {
                present_ = std::span(tiles_).subspan(i * planes, planes);
                if (const Word bits = present_[0].rows[row_]) write_word(lefts_[i], top_ + row_, bits);
            }
        }
        lefts_.clear();
        tiles_.clear();
    }
    void flush() {
        StopScope::check();
        output_->write({buffer_.data(), std::exchange(used_, 0)});
    }

    std::unique_ptr<TextOutput> output_;
    std::vector<char> buffer_ = std::vector<char>(1 << 18);
    std::size_t used_ = 0;
    std::int64_t top_ = 0;
    std::vector<std::int64_t> lefts_;
    std::vector<Tile> tiles_;
    std::span<const Tile> present_;
    int row_ = 0;
};

/// For the live cells in `box`.
std::unique_ptr<RowWriter> rle_writer(std::unique_ptr<TextOutput> output, std::string_view header,
                                      const Rect& box, bool has_states);

/// How a format spells out every cell.
struct CellCoding {
    bool packed = false;  ///< eight to a byte, from its highest bit; else a byte each, as follows
    char dead = 0;
    char alive = 1;
    bool line_ends = false;
    bool has_states = false;  ///< which then follow `alive`
};
std::unique_ptr<RowWriter> dense_writer(std::unique_ptr<TextOutput> output, std::string_view header,
                                        const Rect& area, const CellCoding& coding);

}  // namespace life_hpc::detail
