#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "grid.hpp"

namespace classroom {

/// One way to compute Life.
class Algorithm {
public:
    virtual ~Algorithm() = default;
    virtual void advance(std::uint64_t generations) = 0;
    virtual Cells cells() const = 0;
};

/// Life on a torus by "scan", "cell-info" or "engine".
std::unique_ptr<Algorithm> make_torus(std::string_view algorithm, const Cells& start);

/// Advances, and returns the milliseconds that it took.
double timed_advance(Algorithm& life, std::uint64_t generations);

/// The width of the no-critters land round a biosphere.
inline int border_of(std::string_view level) { return level == "B" ? 1 : 0; }

/// Life on the squares inside the border, with dead edges. Critters on the border are left out.
std::unique_ptr<Algorithm> make_biosphere(std::string_view level, const Cells& start);

/// A square of random cells, the same for the same seed.
Cells random_cells(int side, double density, std::uint64_t seed);

}  // namespace classroom
