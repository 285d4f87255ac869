#include "engine/io/patterns/remark.hpp"

namespace life_hpc::detail {
namespace {

bool is_rule(std::string_view text) {
    try {
        Rule::parse(text.substr(0, text.find(':')));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// All of the text, or its word with a slash, as in "HighLife (B36/S23)". Empty for prose.
std::string_view rule_in(std::string_view text) {
    if (is_rule(text)) return text;
    for (const std::string_view word : split(text, ' ')) {
        if (has_any_of(word, "/") && has_any_of(word, "0123456789")) return trim(word, "(),.");
    }
    return {};
}

struct RemarkParts {
    std::string_view generation{};
    std::string_view rule{};  ///< empty if it is no remark
    std::string_view place{};
};

RemarkParts parts_of_remark(std::string_view text) {
    text = trim(text, " \t\n\r!#");
    std::string_view generation;
    if (take(text, "Generation ")) {
        generation = text.substr(0, text.find(' '));
        text.remove_prefix(generation.size());
        // Or "Generation 5 of 23" would name a rule.
        if (!read_whole(generation) || !take(text, "of ") ||
            !(text.starts_with('B') || text.starts_with("MAP") ||
              (text.starts_with('R') && has_any_of(text.substr(1, 1), "123456789"))))
            return {};
    } else if (!(take(text, "Rule") || take(text, "rule")) || !(take(text, ":") || take(text, "="))) {
        return {};
    }
    const std::size_t at = std::min(text.find(" at "), text.size());
    return {generation, rule_in(trim(text.substr(0, at))), text.substr(at)};
}

}  // namespace

std::string remark_on(const Model& model, const Rect& cells, std::uint64_t generation, bool dated) {
    const std::string start =
        dated || model.holds_difference() ? fmt::format("Generation {} of", generation) : "Rule:";
    if (!model.topology.endless() && cells == model.topology.area())
        return fmt::format("{} {}", start, model.in_golly_notation());
    const Rect middle = model.topology.centre({});
    const Point corner = cells.width == 0 ? Point{} : Point{cells.x - middle.x, cells.y - middle.y};
    return fmt::format("{} {} at {},{}", start,
                       model.topology.endless() ? model.in_golly_notation() : model.rule.to_string(),
                       corner.x, corner.y);
}

bool is_remark(std::string_view text) { return !parts_of_remark(text).rule.empty(); }

bool read_remark(std::string_view text, std::uint64_t line, PatternBuilder& builder) {
    auto [generation, rule, place] = parts_of_remark(text);
    if (rule.empty()) return false;
    builder.set_rule(rule, line);
    if (!generation.empty()) builder.set_generation(generation, line);
    const auto x = take(place, "at") ? take_integer(place) : std::nullopt;
    if (const auto y = take(place, ",") ? take_integer(place) : std::nullopt; x && y) {
        builder.layout().position = Point{*x, *y};
        if (!generation.empty()) builder.holds_difference();
    }
    return true;
}

}  // namespace life_hpc::detail
