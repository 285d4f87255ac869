#pragma once

#include <random>

#include "life_hpc/geometry.hpp"
#include "tests/support/seeds.hpp"

namespace life_hpc::test {

/// A property test's random choices.
class Choices {
protected:
    explicit Choices(std::uint64_t seed) : random_(seed_or(seed)) {}

    std::int64_t between(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(random_() % (high - low + 1));
    }
    template <class T>
    T one_of(std::initializer_list<T> choices) {
        return choices.begin()[random_() % choices.size()];
    }
    Boundary any_boundary() { return one_of({Boundary::torus, Boundary::dead}); }

    std::mt19937_64 random_;
};

}  // namespace life_hpc::test
