#include "engine/analysis/bitmaps/orientation.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace life_hpc::detail {

/// A cell that a shear takes out of the neighbourhood must not matter.
bool has_symmetry(const kernels::RuleTable& rule, const Orientation& orientation) {
    std::array<unsigned, kernels::RuleTable::neighbourhoods> turned{};
    for (unsigned cells = 1; cells < turned.size(); ++cells) {
        const int bit = std::countr_zero(cells);
        const Point to = orientation({bit % 3 - 1, bit / 3 - 1});
        const bool stays = std::max(std::abs(to.x), std::abs(to.y)) <= 1;
        turned[cells] = turned[cells & (cells - 1)] | (stays ? 1U << (3 * to.y + to.x + 4) : 0);
        if (rule[turned[cells]] != rule[cells]) return false;
    }
    return true;
}

std::vector<Orientation> symmetries_of(const kernels::RuleTable& rule) {
    const auto generated_by = [&](const Orientation& turn, int turns) {
        std::vector<Orientation> symmetries;
        for (Orientation next{{1, 0}, {0, 1}}; turns-- > 0; next = {turn(next.right), turn(next.down)}) {
            for (const Orientation& orientation : {next, Orientation{next.down, next.right}}) {
                if (has_symmetry(rule, orientation)) symmetries.push_back(orientation);
            }
        }
        return symmetries;
    };
    std::vector<Orientation> square = generated_by({{0, 1}, {-1, 0}}, 4);
    if (square.size() == 8) return square;
    std::vector<Orientation> hexagonal = generated_by({{1, 1}, {-1, 0}}, 6);
    return hexagonal.size() > square.size() ? hexagonal : square;
}

}  // namespace life_hpc::detail
