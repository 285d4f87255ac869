#include "engine/io/patterns/writer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <utility>
#include <vector>

#include "engine/base/format.hpp"
#include "engine/board/band.hpp"
#include "engine/io/text/text_output.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// Turns tiles, which come in reading order, into rows of cells, and buffers the text that is made of them.
/// Without finish(), a file is left untouched.
class RowWriter {
public:
    virtual ~RowWriter() = default;
    void add(TilePos pos, const Tile& tile) {
        if (pos.top() != top_) write_tile_row();
        top_ = pos.top();
        lefts_.push_back(pos.left());
        tiles_.push_back(tile);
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

    char* room() {
        if (used_ + slack > buffer_.size()) flush();
        return buffer_.data() + used_;
    }
    void wrote_up_to(const char* end) { used_ = end - buffer_.data(); }

private:
    void write_tile_row() {
        for (int row = 0; row < tile_side; ++row) {
            for (std::size_t i = 0; i < tiles_.size(); ++i) {
                if (const Word bits = tiles_[i].rows[row]) write_word(lefts_[i], top_ + row, bits);
            }
        }
        lefts_.clear();
        tiles_.clear();
    }
    void flush() { output_->write({buffer_.data(), std::exchange(used_, 0)}); }

    std::unique_ptr<TextOutput> output_;
    std::vector<char> buffer_ = std::vector<char>(1 << 18);
    std::size_t used_ = 0;
    std::int64_t top_ = 0;
    std::vector<std::int64_t> lefts_;
    std::vector<Tile> tiles_;
};

class RleWriter final : public RowWriter {
public:
    RleWriter(std::unique_ptr<TextOutput> output, std::string_view header, const Rect& box)
        : RowWriter(std::move(output), header), left_(box.x), y_(box.y), live_from_(box.x), live_to_(box.x) {}

private:
    /// The end of the text, in locals: through a member, each stored char would force it back to memory.
    struct Pen {
        char* next;
        std::int64_t column;

        void put(std::int64_t count, char letter) {
            constexpr int line_width = 70;
            char* const start = next;
            if (count < 10) {
                *next = static_cast<char>('0' + count);
                next += count > 1 ? 1 : 0;
            } else {
                next = std::to_chars(next, next + 20, count).ptr;
            }
            *next++ = letter;
            column += next - start;
            if (column > line_width) {
                column = next - start;
                std::memmove(start + 1, start, column);
                *start = '\n';
                ++next;
            }
        }
    };

    void write_word(std::int64_t x, std::int64_t y, Word bits) override {
        Pen pen{room(), column_};
        std::int64_t from = live_from_;
        std::int64_t to = live_to_;
        if (y != y_) {
            if (to != from) pen.put(to - from, 'o');
            pen.put(y - y_, '$');
            y_ = y;
            from = to = left_;
        }
        Word firsts = bits & ~(bits << 1);
        for (Word lasts = bits & ~(bits >> 1); lasts != 0; firsts &= firsts - 1, lasts &= lasts - 1) {
            const std::int64_t first = x + std::countr_zero(firsts);
            if (first != to) {
                if (to != from) pen.put(to - from, 'o');
                pen.put(first - to, 'b');
                from = first;
            }
            to = x + std::countr_zero(lasts) + 1;
        }
        live_from_ = from;
        live_to_ = to;
        column_ = pen.column;
        wrote_up_to(pen.next);
    }

    void write_end() override {
        Pen pen{room(), column_};
        if (live_to_ != live_from_) pen.put(live_to_ - live_from_, 'o');
        pen.put(1, '!');
        *pen.next++ = '\n';
        wrote_up_to(pen.next);
    }

    std::int64_t left_;
    std::int64_t y_;
    std::int64_t live_from_;  // the last run of live cells is held back, since the next word may extend it
    std::int64_t live_to_;
    std::int64_t column_ = 0;
};

class CellsWriter final : public RowWriter {
public:
    CellsWriter(std::unique_ptr<TextOutput> output, std::string_view header, const Rect& area)
        : RowWriter(std::move(output), header), area_(area), next_{area.x, area.y} {}

private:
    void write_word(std::int64_t x, std::int64_t y, Word bits) override {
        const int first = std::countr_zero(bits);
        const int end = tile_side - std::countl_zero(bits);
        pad_to({x + first, y});
        char* text = room();
        for (int bit = first; bit < end; ++bit)
            *text++ = static_cast<char>('.' + (bits >> bit & 1) * ('O' - '.'));
        wrote_up_to(text);
        next_.x = x + end;
    }

    void write_end() override { pad_to({area_.x, area_.y + area_.height}); }

    void pad_to(Point cell) {
        for (; next_.y < cell.y; next_ = {area_.x, next_.y + 1}) {
            repeat('.', area_.x + area_.width - next_.x);
            repeat('\n', 1);
        }
        repeat('.', cell.x - next_.x);
    }

    void repeat(char c, std::int64_t count) {
        for (; count > 0; count -= slack)
            wrote_up_to(std::fill_n(room(), std::min<std::int64_t>(count, slack), c));
    }

    Rect area_;
    Point next_;
};

std::string rule_with_grid(const Topology& topology, const Rule& rule) {
    if (topology.endless()) return rule.to_string();
    return fmt::format("{}:{}{},{}", rule.to_string(), topology.wraps() ? 'T' : 'P', topology.size().width,
                       topology.size().height);
}

std::string rle_header(const Topology& topology, const Rect& box, const Rule& rule,
                       std::uint64_t generation) {
    const Rect middle = topology.centre({});
    const Point position = box.width == 0 ? Point{} : Point{box.x - middle.x, box.y - middle.y};
    return fmt::format("#CXRLE Pos={},{} Gen={}\nx = {}, y = {}, rule = {}\n", position.x, position.y,
                       generation, box.width, box.height, rule_with_grid(topology, rule));
}

Rect printed_area(const Topology& topology, const Rect& live_box) {
    const Rect area = topology.shown(live_box);
    require_printable(area.width, area.height);
    return area;
}

/// Streams all processes' tiles to the writer that the leader opens, given the live box.
template <class Open>
void write_tiles(const Board& band, Team& team, const std::function<bool()>& cancelled, const Open& open) {
    const Rect live_box = live_box_over(team, grid_of(band));
    const std::unique_ptr<RowWriter> writer = team.leads() ? open(live_box) : nullptr;
    const auto produce = [&](const Team::Receiver& send) {
        std::vector<std::uint8_t> message;
        for (const auto& [pos, tile] : grid_of(band).tiles_in_reading_order()) {
            message.clear();
            append_to(message, pos);
            append_to(message, *tile);
            send(message);
        }
    };
    team.gather(Team::Order::by_rank, produce, [&](Team::Bytes message) {
        if (cancelled && cancelled()) throw CancelledError("stopped before all outputs were written");
        const auto pos = take_from<TilePos>(message);
        writer->add(pos, take_from<Tile>(message));
    });
    if (writer) writer->finish();
}

}  // namespace

PatternFile pattern_file_kind(const std::filesystem::path& path) {
    const std::string name = lower_case(path.string());
    if (name.ends_with(".rle")) return PatternFile::rle;
    if (name.ends_with(".rle.gz")) return PatternFile::gzipped_rle;
    return name.ends_with(".cells") ? PatternFile::cells : PatternFile::none;
}

void require_printable(std::int64_t width, std::int64_t height) {
    constexpr std::int64_t most_cells = std::int64_t{1} << 32;
    if (height > 0 && width > most_cells / height)
        refuse("{}x{} cells are too many to write as rows: the limit is {}, so use .rle or .png", width,
               height, most_cells);
}

void write_pattern(const std::filesystem::path& path, const Board& band, const Rule& rule,
                   std::uint64_t generation, Team& team, const std::function<bool()>& cancelled) {
    const PatternFile kind = pattern_file_kind(path);
    if (kind == PatternFile::none)
        refuse("cannot write {}: a pattern file ends in .rle, .rle.gz or .cells", path.string());
    const Topology& topology = topology_of(band);
    write_tiles(band, team, cancelled, [&](const Rect& live_box) -> std::unique_ptr<RowWriter> {
        if (kind == PatternFile::cells) {
            const Rect area = printed_area(topology, live_box);
            const std::string comment =
                fmt::format("!Generation {} of {}\n", generation, rule_with_grid(topology, rule));
            return std::make_unique<CellsWriter>(file_output(path), comment, area);
        }
        return std::make_unique<RleWriter>(kind == PatternFile::rle ? file_output(path) : gzip_output(path),
                                           rle_header(topology, live_box, rule, generation), live_box);
    });
}

void print_rows(std::ostream& stream, const Board& band, Team& team, const std::function<bool()>& cancelled) {
    write_tiles(band, team, cancelled, [&](const Rect& live_box) {
        return std::make_unique<CellsWriter>(stream_output(stream), "",
                                             printed_area(topology_of(band), live_box));
    });
}

}  // namespace detail

void write_pattern(const std::filesystem::path& path, const Board& board, const Rule& rule,
                   std::uint64_t generation) {
    detail::write_pattern(path, board, rule, generation, detail::Team::alone(), {});
}

void print_rows(std::ostream& stream, const Board& board) {
    detail::print_rows(stream, board, detail::Team::alone(), {});
}

}  // namespace life_hpc
