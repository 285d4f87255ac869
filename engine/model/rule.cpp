#include "life_hpc/rule.hpp"

#include "engine/base/format.hpp"
#include "engine/model/rule_text.hpp"

namespace life_hpc {

using kernels::RuleTable;

Rule::Rule(const Table& table, unsigned cells, bool as_map)
    : table_(table), masks_{}, cells_(cells), as_map_(as_map) {
    const RuleTable next{table};
    for (unsigned around = 0; around < RuleTable::neighbourhoods; ++around)
        (next[around] ? masks_ : undecided_)[RuleTable::is_alive(around)] |= 1
                                                                             << RuleTable::neighbours(around);
    for (const bool alive : {false, true}) undecided_[alive] &= masks_[alive];
}

Rule Rule::from_table(const Table& table) {
    Rule rule(table, detail::moore.cells, false);
    rule.as_map_ = !rule.is_life_like();
    return rule;
}

Rule Rule::from_number(std::uint32_t number) {
    if (number >= life_like_count)
        detail::refuse("there is no rule number {}: the last is {}", number, life_like_count - 1);
    static const auto tables_of_bits = [] {
        std::array<Table, 18> tables;
        for (unsigned bit = 0; bit < tables.size(); ++bit)
            tables[bit] = RuleTable::by_count({1U << bit & 0777, 1U << bit >> 9}).bits;
        return tables;
    }();
    Rule rule;
    rule.table_ = {};
    rule.masks_ = {static_cast<std::uint16_t>(number & 0777), static_cast<std::uint16_t>(number >> 9)};
    for (; number != 0; number &= number - 1) {
        for (std::size_t i = 0; i < rule.table_.size(); ++i)
            rule.table_[i] |= tables_of_bits[std::countr_zero(number)][i];
    }
    return rule;
}

Rule Rule::parse(std::string_view text) {
    const detail::WrittenRule written = detail::read_rule(text);
    Rule rule(written.table.bits, written.cells, written.as_map);
    rule.states_ = static_cast<std::uint16_t>(written.states);
    rule.range_ = written.range;
    return rule;
}

int Rule::range() const { return range_ ? range_->rule.range : 1; }

const Rule::Table& Rule::table() const {
    if (range() != 1)
        detail::refuse("rule {} has no table, since it looks past the nearest eight cells", to_string());
    return table_;
}

bool Rule::next_state(bool alive, int neighbours) const {
    if (range() != 1) return range_->rule.gives_life(alive, neighbours + (alive ? 1 : 0));
    if (undecided_[alive] >> neighbours & 1) refuse_counts();
    return masks_[alive] >> neighbours & 1;
}

bool Rule::operator==(const Rule& other) const {
    return table_ == other.table_ && states_ == other.states_ && range() == other.range() &&
           (range() == 1 || range_->rule == other.range_->rule);
}

std::string Rule::to_string() const {
    if (range_) return range_->text;
    if (as_map_ || cells_ != detail::moore.cells || !is_life_like())
        return detail::write_rule({{table_}, cells_, as_map_, states_});
    // A sweep writes one for each row.
    std::string text;
    for (const bool alive : {false, true}) {
        text += alive ? "/S" : "B";
        for (unsigned rest = masks_[alive]; rest != 0; rest &= rest - 1)
            text += static_cast<char>('0' + std::countr_zero(rest));
    }
    return text;
}

void Rule::refuse_counts() const {
    detail::refuse("rule {} is not Life-like: a count of neighbours does not tell the next state of two",
                   to_string());
}

}  // namespace life_hpc
