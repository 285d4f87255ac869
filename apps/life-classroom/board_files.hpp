#pragma once

#include <cstdint>

#include "grid.hpp"
#include "text.hpp"

// Both readers throw InputError with the file's name and the line.
namespace classroom {

struct LifeInput {
    std::uint64_t generations;
    Cells cells;
};

/// Generations; rows and columns; then a row and a column, from 0, for each live cell.
LifeInput read_life_input(const TextFile& file);

/// A drawing in stars and spaces, with or without its frame, or a row and a column for each critter.
Cells read_biosphere(const TextFile& file, int size);

}  // namespace classroom
