#include <bit>
#include <charconv>
#include <cstring>

#include "engine/io/patterns/row_writer.hpp"

namespace life_hpc::detail {
namespace {

/// The end of the text, in locals: through a member, each stored char would force it back to memory.
struct Pen {
    char* next;
    std::int64_t column;

    void put(std::int64_t count, char letter, char prefix = 0) {
        constexpr int line_width = 70;
        char* const start = next;
        if (count < 10) {
            *next = static_cast<char>('0' + count);
            next += count > 1 ? 1 : 0;
        } else {
            next = std::to_chars(next, next + 20, count).ptr;
        }
        if (prefix != 0) *next++ = prefix;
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

class RleWriter final : public RowWriter {
public:
    RleWriter(std::unique_ptr<TextOutput> output, std::string_view header, const Rect& box)
        : RowWriter(std::move(output), header), left_(box.x), y_(box.y), live_from_(box.x), live_to_(box.x) {}

private:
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

class StateRleWriter final : public RowWriter {
public:
    StateRleWriter(std::unique_ptr<TextOutput> output, std::string_view header, const Rect& box)
        : RowWriter(std::move(output), header), left_(box.x), end_{box.x, box.y} {}

private:
    void write_word(std::int64_t x, std::int64_t y, Word /*bits*/) override {
        pen_.next = room();
        for_each_run([&](int bit, int length, int state) {
            if (state != held_state_ || Point{x + bit, y} != end_) put_held();
            if (y != end_.y) pen_.put(y - end_.y, '$');
            if (const std::int64_t gap = x + bit - (y != end_.y ? left_ : end_.x)) pen_.put(gap, '.');
            held_state_ = state;
            held_cells_ += length;
            end_ = {x + bit + length, y};
        });
        wrote_up_to(pen_.next);
    }

    void write_end() override {
        pen_.next = room();
        put_held();
        pen_.put(1, '!');
        *pen_.next++ = '\n';
        wrote_up_to(pen_.next);
    }

    void put_held() {
        const int prefix = (held_state_ - 1) / 24;
        if (held_cells_ != 0)
            pen_.put(std::exchange(held_cells_, 0), static_cast<char>('A' + (held_state_ - 1) % 24),
                     static_cast<char>(prefix == 0 ? 0 : 'o' + prefix));
    }

    Pen pen_{};
    std::int64_t left_;
    Point end_;  // of the last run, which is held back
    int held_state_ = 0;
    std::int64_t held_cells_ = 0;
};

}  // namespace

std::unique_ptr<RowWriter> rle_writer(std::unique_ptr<TextOutput> output, std::string_view header,
                                      const Rect& box, bool has_states) {
    if (has_states) return std::make_unique<StateRleWriter>(std::move(output), header, box);
    return std::make_unique<RleWriter>(std::move(output), header, box);
}

}  // namespace life_hpc::detail
