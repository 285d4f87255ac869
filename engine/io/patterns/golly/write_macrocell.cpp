#include "engine/base/format.hpp"
#include "engine/base/stopping.hpp"
#include "engine/board/states.hpp"
#include "engine/io/patterns/formats.hpp"
#include "engine/io/patterns/writer.hpp"

namespace life_hpc::detail {
namespace {

/// Gives each square a line, after those of its quarters. The format's leaves are 8 x 8, or with more states
/// 2 x 2.
class MacrocellWriter {
public:
    MacrocellWriter(const Squares& squares, TextOutput& output, bool has_states)
        : squares_(squares), output_(output), has_states_(has_states) {}

    /// The number of the square's line, or 0 if it is empty.
    std::uint32_t write(Square square, int level) {
        if (square == 0) return 0;
        if (const auto found = squares_written_.find(square); found != squares_written_.end())
            return found->second;
        if (level == leaf_level) return squares_written_[square] = write_part(square, 0, 0, level);
        Quarters lines;
        for (int i = 0; i < 4; ++i) lines[i] = write(squares_.quarters(square)[i], level - 1);
        return squares_written_[square] = add_node(level, lines);
    }

    void flush() {
        StopScope::check();
        output_.write(std::exchange(text_, {}));
    }

private:
    std::uint32_t write_part(Square square, int x, int y, int level) {
        if (level == 0) {
            std::uint32_t state = 0;
            for (int plane = 0; plane < squares_.planes && (plane == 0 || state != 0); ++plane)
                state += (squares_.cells(square, plane)[y] >> x & 1) * weight_of_plane(plane);
            return state;
        }
        if (level == 3 && !has_states_) {
            const Leaf& leaf = squares_.cells(square);
            std::string rows;
            for (int row = y; row < y + 8; ++row) {
                for (unsigned bits = leaf[row] >> x & 0xff; bits != 0; bits /= 2)
                    rows += bits % 2 != 0 ? '*' : '.';
                rows += '$';
            }
            return has_any_of(rows, "*") ? add_once(rows.substr(0, rows.rfind('*') + 2)) : 0;
        }
        const int half = 1 << (level - 1);
        Quarters lines;
        for (int i = 0; i < 4; ++i)
            lines[i] = write_part(square, x + i % 2 * half, y + i / 2 * half, level - 1);
        return lines == Quarters{} ? 0 : add_node(level, lines);
    }

    std::uint32_t add_node(int level, const Quarters& lines) {
        const std::string line = fmt::format("{} {} {} {} {}", level, lines[0], lines[1], lines[2], lines[3]);
        return level < leaf_level ? add_once(line) : add(line);
    }

    std::uint32_t add_once(const std::string& line) {
        std::uint32_t& number = parts_written_[line];
        return number != 0 ? number : number = add(line);
    }

    std::uint32_t add(const std::string& line) {
        (text_ += line) += '\n';
        if (text_.size() > 1 << 18) flush();
        return ++lines_;
    }

    const Squares& squares_;
    TextOutput& output_;
    bool has_states_;
    std::string text_;
    std::uint32_t lines_ = 0;
    std::unordered_map<Square, std::uint32_t> squares_written_;
    std::unordered_map<std::string, std::uint32_t> parts_written_;
};

}  // namespace

void write_macrocell(TextOutput& output, const Quadtree& tree, const Model& model, std::uint64_t generation,
                     const Notes& notes) {
    // The format has no end mark, so the root's level tells whether the last line is there.
    output.write(fmt::format("{}{})\n#R {}\n#G {}\n{}", own_macrocell_header, tree.level,
                             model.in_golly_notation(), generation, tagged_lines(notes)));
    MacrocellWriter writer(*tree.squares, output, model.rule.states() > 2);
    if (writer.write(tree.root, tree.level) == 0) output.write(fmt::format("{} 0 0 0 0\n", tree.level));
    writer.flush();
    output.finish();
}

}  // namespace life_hpc::detail
