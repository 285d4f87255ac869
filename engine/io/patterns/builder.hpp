#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/board/tile_map.hpp"
#include "engine/io/patterns/layout.hpp"
#include "engine/io/patterns/notes.hpp"
#include "engine/io/text/text_input.hpp"
#include "life_hpc/patterns.hpp"

namespace life_hpc::detail {

struct ReadRequest {
    const Placement& placement;
    const WarningHook& warn;
    Communicator& ranks = Communicator::alone();  ///< each stores only its band
    std::optional<Extent> extent{};               ///< from an earlier reading
};

/// Thrown at the end of a reading of one band that could only measure the pattern. Read again with this.
struct MeasuredOnly {
    Extent extent;
};

/// Turns what a format's reader finds into a Pattern. The reader first tells it the rule and the layout, then
/// calls begin() and paints the live cells, in the file's own coordinates and in any order.
///
/// Cells go straight onto the board if their place is known. If it depends on their extent, as centring does,
/// they wait on a scratch plane and move at the end, so that the input is read only once.
class PatternBuilder {
public:
    PatternBuilder(TextInput& input, const ReadRequest& request);

    /// The rule as the file spells it on `line`, with any grid suffix.
    void set_rule(std::string_view text, std::uint64_t line);
    void set_generation(std::string_view digits, std::uint64_t line);
    const Rule& rule() const { return pattern_.rule; }
    /// The one that the file names, if it is supported.
    const std::optional<Rule>& own_rule() const { return own_rule_; }
    bool rule_is_chosen() const { return placement_.rule.has_value(); }
    bool size_is_chosen() const { return placement_.size.has_value(); }
    /// As in Golly's formats: under B0, the cells are those that differ from the background.
    void holds_difference() { holds_difference_ = true; }
    Layout& layout() { return layout_; }
    /// Passes the rest of the input's line, and keeps it among the pattern's notes.
    void take_note() { note_taker_.take_line(input_); }
    void warn(std::uint64_t line, const Message& message);
    /// What a file's state stands for under the rule. Fails if it has none such; `name` is its spelling.
    int state_for(std::int64_t state, std::string_view name);
    /// The user's choice of the live symbol, value or shade. It is refused if no reader asks for it.
    const std::optional<std::string>& alive() {
        asked_for_alive_ = true;
        return placement_.alive;
    }
    /// Whether the user asks for edges, and leaves their size to the input's rows and columns.
    bool sizes_board_by_input() const;

    void begin(const std::optional<Extent>& extent = std::nullopt);
    /// In place of begin() and painting, for cells whose 0,0 is the board's middle.
    void take_tree(Quadtree tree);
    /// The board's cells that are stored, in the file's coordinates.
    Rect stored_part() const {
        return {stored_.x - origin_.x, stored_.y - origin_.y, stored_.width, stored_.height};
    }
    /// Fails unless so many tiles, in so many sectors, fit in memory.
    void require_room(double tiles, double sectors);
    /// Brings to life (x + i, y) for each set bit i. Those in another plane must have been painted in the
    /// first.
    void paint(std::int64_t x, std::int64_t y, Word bits, int plane = 0);
    void paint_run(std::int64_t x, std::int64_t y, std::int64_t length, int state = 1);
    /// For formats that spell out dead margins.
    void set_drawn_size(Size size) { extent_.drawn = size; }
    Size drawn_size() const { return extent_.drawn; }
    Pattern finish(std::string format);

private:
    void make_board();
    void convert_background(Point origin);
    void aim_at_board(Point origin);
    void note_cells(const Rect& cells);
    void store(std::int64_t x, std::int64_t y, Word bits, int plane);
    void store_word(TilePos pos, std::int64_t row, Word bits, int plane);

    TextInput& input_;
    const ReadRequest& request_;
    const Placement& placement_ = request_.placement;
    std::vector<Message> warnings_;
    NoteTaker note_taker_;
    Layout layout_;
    Pattern pattern_{Board(1, 1)};
    std::optional<Rule> own_rule_;
    bool holds_difference_ = false;
    bool has_history_ = false;
    bool asked_for_alive_ = false;
    bool board_comes_last_ = false;

    std::optional<Board> scratch_;
    TileMap* target_ = nullptr;
    Point origin_;  // of the file's coordinates, on the target
    Rect stored_;   // the part of the target that is kept
    Extent extent_;
    std::uint64_t first_line_off_target_ = 0;

    /// The last one used in each plane, which saves most look-ups.
    std::array<std::pair<SectorKey, Sector*>, kernels::most_planes> last_sectors_{};
    double tiles_ = 0;
    double sectors_ = 0;
    std::optional<double> memory_;
};

}  // namespace life_hpc::detail
