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

Rule Rule::parse(std::string_view text) {
    const detail::WrittenRule rule = detail::read_rule(text);
    return {rule.table.bits, rule.cells, rule.as_map};
}

std::string Rule::to_string() const { return detail::write_rule({{table_}, cells_, as_map_}); }

void Rule::refuse_counts() const {
    detail::refuse("rule {} is not Life-like: a count of neighbours does not tell the next state",
                   to_string());
}

}  // namespace life_hpc
