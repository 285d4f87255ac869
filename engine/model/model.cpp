#include "engine/model/model.hpp"

#include "engine/base/format.hpp"

namespace life_hpc::detail {
namespace {

void check_probability(const Message& setting, double value) {
    if (!(value >= 0 && value <= 1)) refuse("{} must be from 0 to 1, not {}", setting, value);
}

}  // namespace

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
                "{} needs a finite board, not the open plane: give it a `size`, with a torus or dead "
                "`boundary`",
                setting_of(randomness));
        if (!randomness.chance.empty() && !rule.is_life_like())
            refuse("`chance` goes by the count of all eight neighbours, so it needs a Life-like rule, not {}",
                   rule.to_string());
    }
    if (topology.endless() && fills_empty_space(rule))
        refuse("the B0 rule {} would fill the open plane: give the board a size and a torus or dead boundary",
               rule.to_string());
}

std::string Model::in_golly_notation() const {
    if (topology.endless()) return rule.to_string();
    return fmt::format("{}:{}{},{}", rule.to_string(), topology.gluing().golly_letter, topology.size().width,
                       topology.size().height);
}

}  // namespace life_hpc::detail
