#pragma once

#include <vector>

#include "kernels/rule_table.hpp"
#include "life_hpc/geometry.hpp"

namespace life_hpc::detail {

/// Where it takes the cells 1,0 and 0,1.
struct Orientation {
    Point right{1, 0}, down{0, 1};

    Point operator()(Point cell) const {
        return {cell.x * right.x + cell.y * down.x, cell.x * right.y + cell.y * down.y};
    }
};

bool has_symmetry(const kernels::RuleTable& rule, const Orientation& orientation);
/// Among the square's eight, or else the hexagon's twelve.
std::vector<Orientation> symmetries_of(const kernels::RuleTable& rule);

}  // namespace life_hpc::detail
