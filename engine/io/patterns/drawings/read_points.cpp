// Lists of live cells under a header that names the order of their coordinates.

#include <array>
#include <cmath>

#include "engine/io/patterns/drawings/grid_survey.hpp"
#include "engine/io/patterns/formats.hpp"

namespace life_hpc::detail {
namespace {

class PointPainter final : public GridSink {
public:
    PointPainter(TextInput& input, PatternBuilder& builder, PointOrder order)
        : input_(input), builder_(builder), x_at_(order == PointOrder::x_first ? 0 : 1) {}

    void cell(std::string_view word) override {
        constexpr double limit = 1e15;  // whole numbers up to this are exact
        if (word.empty()) return;
        const std::optional<double> value = value_of(word);
        // 1,000 could be one or a thousand.
        const bool grouped =
            word.size() > 4 && has_any_of(word.substr(word.size() - 4, 1), ",.") && !has_any_of(word, "eE");
        if (!value || *value != std::floor(*value) || grouped)
            input_.fail("the coordinate {} is not a plain whole number", excerpt(word));
        if (std::abs(*value) > limit) input_.fail("coordinate too large");
        if (count_ == numbers_.size()) input_.fail("a point is two numbers, and this row has more");
        numbers_[count_++] = static_cast<std::int64_t>(*value);
    }

    void end_row() override {
        if (count_ == 1) input_.fail("a point is two numbers, and this row has one");
        if (count_ == 2) builder_.paint(numbers_[x_at_], numbers_[1 - x_at_], 1);
        count_ = 0;
    }

private:
    TextInput& input_;
    PatternBuilder& builder_;
    std::size_t x_at_;
    std::array<std::int64_t, 2> numbers_{};
    std::size_t count_ = 0;
};

}  // namespace

void read_points(TextInput& input, PatternBuilder& builder, PointOrder order) {
    while (!input.peek().empty() && words_of(input.peek_line()).empty() &&
           !has_any_of(input.peek_line(), opening_brackets))
        input.skip_line();
    builder.layout().corner = Corner::at_zero_or_before;
    builder.begin();
    PointPainter painter(input, builder, order);
    scan_grid(input, field_syntax(input.peek_sample()), painter);
}

}  // namespace life_hpc::detail
