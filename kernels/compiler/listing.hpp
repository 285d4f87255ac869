// A circuit as instructions on vector registers, for an emitter to encode as a ColumnFunction.
#pragma once

#include "kernels/compiler/circuit.hpp"

namespace life_hpc::kernels {

struct Place {
    enum Kind {
        in_register,
        on_stack,
        in_column,     ///< `row` rows below the first one that this turn of the loop gives
        above_column,  ///< the row above the very first
    };
    static constexpr int output_column = Circuit::inputs;  ///< and after it, the column of any other past

    Kind kind = in_register;
    int index = 0;  ///< of the register, the stack slot or the column
    int row = 0;
};

/// At most one place is in memory: either one of a move's, or a gate's last operand.
struct Instruction {
    std::optional<unsigned> table;  ///< none for a move, which has one operand
    Place to;                       ///< of a three-input gate also the first operand
    std::array<Place, 3> operands{};
    int arity = 1;
};

struct Listing {
    /// The rows in a turn of the loop. A value lives for up to three, so it never meets its namesake.
    static constexpr int turn = 4;

    std::vector<Instruction> opening;
    /// The function may end after any of them.
    std::array<std::vector<Instruction>, turn> rows;
    /// Puts all values back where the loop's first row expects them.
    std::vector<Instruction> closing;
    int stack_slots = 0;
};

Listing allocate_registers(const Circuit& circuit, int registers, int pasts = 0);

}  // namespace life_hpc::kernels
