// The vector kernels' Kernel::step_planes. The rows are folded as in square.hpp.
#pragma once

#include "kernels/planes/ages.hpp"
#include "kernels/vector/rule_runner.hpp"

namespace life_hpc::kernels {

template <class Isa>
void step_planes(const Automaton& automaton, Word* planes, int generations) {
    using V = Vec<Isa>;
    constexpr int L = lanes<Isa>;
    constexpr int folds = 64 / L;
    constexpr int stride = folds + 2;
    V cells[1 + most_planes][stride];  // the live cells twice, and the ages
    const auto row_of = [&](int plane, int fold, int lane) {
        return planes + 64 * plane + lane * folds + fold;
    };
    for (int plane = 0; plane < automaton.planes(); ++plane) {
        for (int fold = 0; fold < folds; fold += L) {
            for (int lane = 0; lane < L; ++lane)
                cells[1 + plane][fold + lane] = load_rows<Isa>(row_of(plane, fold, lane));
            Layout<Isa>::transpose_lanes(&cells[1 + plane][fold]);
        }
    }
    const Ages<Isa> ages(automaton.states, stride);
    V* const first_age = &cells[0][0] + 2 * stride;
    V* alive = cells[1];
    V* next = cells[0];
    ages.remove_dying(alive, first_age, folds);
    RuleRunner<Isa> rules[]{RuleRunner<Isa>(*automaton.rules[0]), RuleRunner<Isa>(*automaton.rules[1])};
    for (int generation = 0; generation < generations; ++generation, std::swap(alive, next)) {
        rules[generation % 2].template step_rows<folds>(alive, next, folds, 1);
        ages.advance(alive, next, first_age, folds);
    }
    ages.add_dying(alive, first_age, folds);
    for (int plane = 0; plane < automaton.planes(); ++plane) {
        V* const from = plane == 0 ? alive : cells[1 + plane];
        for (int fold = 0; fold < folds; fold += L) {
            Layout<Isa>::transpose_lanes(from + fold);
            for (int lane = 0; lane < L; ++lane)
                std::memcpy(row_of(plane, fold, lane), &from[fold + lane], sizeof(V));
        }
    }
}

}  // namespace life_hpc::kernels
