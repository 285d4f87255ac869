#include "engine/model/model.hpp"

#include "engine/base/format.hpp"
#include "engine/model/grid_suffix.hpp"
#include "engine/model/rule_text.hpp"

namespace life_hpc::detail {
namespace {

void check_probability(const Message& setting, double value) {
    if (!(value >= 0 && value <= 1)) refuse("{} must be from 0 to 1, not {}", setting, value);
}

}  // namespace

bool has_live_background(const Rule& rule, std::uint64_t generation) {
    return fills_empty_space(rule) && rule.states() == 2 && !RuleAccess::range(rule) &&
           (rule.next_state(true, 8) || generation % 2 == 1);
}

Message setting_of(const Randomness& randomness) {
    if (randomness.noise != 0) return compose("`noise`");
    return randomness.chance.empty() ? compose("`synchrony`") : compose("`chance`");
}

void Model::check() const {
    if (!randomness.is_none()) {
        check_probability(compose("`synchrony`"), randomness.synchrony);
        check_probability(compose("`noise`"), randomness.noise);
        for (const auto& side : {randomness.chance.birth, randomness.chance.survival}) {
            for (const std::optional<double>& value : side) {
                if (value) check_probability(compose("`chance`"), *value);
            }
        }
        if (topology.endless())
            refuse(
                "{} needs a finite board, not {}: give it a `size`, with a torus or dead "
                "`boundary`",
                setting_of(randomness), topology.in_words());
        if (!randomness.chance.empty() && !rule.is_life_like())
            refuse("`chance` goes by the count of all eight neighbours, so it needs a Life-like rule, not {}",
                   rule.to_string());
    }
    if (holds_difference() && !has_live_background(rule, 1))
        refuse("the B0 rule {} would fill {}: give the board a size and a torus or dead boundary",
               rule.to_string(), topology.in_words());
}

Rule Model::rule_from(std::uint64_t generation) const {
    if (!holds_difference()) return rule;
    const kernels::RuleTable table{rule.table()};
    const unsigned background =
        has_live_background(rule, generation) ? kernels::RuleTable::neighbourhoods - 1 : 0;
    const bool next_background = has_live_background(rule, generation + 1);
    return Rule::from_table(kernels::RuleTable::of([&](unsigned around) {
                                return table[around ^ background] != next_background;
                            }).bits);
}

bool Model::has_symmetry_of_edges() const {
    if (!topology.is_twisted() || rule.range() > 1) return true;
    const Gluing& gluing = topology.gluing();
    const kernels::RuleTable table{rule.table()};
    return std::ranges::all_of(std::array{Point{-1, 0}, Point{0, -1}}, [&](Point beyond) {
        Isometry turn = gluing.copy_at(gluing, topology.size(), beyond);
        turn.shift = {turn.negates_x ? 3 : 0, turn.negates_y ? 3 : 0};
        return table == kernels::RuleTable::of([&](unsigned around) {
                   unsigned turned = 0;
                   for (int cell = 0; cell < 9; ++cell) {
                       const Rect image = turn({cell % 3, cell / 3, 1, 1});
                       turned |= (around >> cell & 1) << (3 * image.y + image.x);
                   }
                   return table[turned];
               });
    });
}

std::string Model::in_golly_notation() const { return rule.to_string() + grid_suffix_of(topology); }

}  // namespace life_hpc::detail
