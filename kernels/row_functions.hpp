// Plain loops over rows of cells, which the compiler vectorises for each kernel's instruction set.
#pragma once

#include "kernels/target.hpp"

namespace life_hpc::kernels {

template <class Isa>
void join_rows(const Word* __restrict left, int down, const Word* __restrict right, int up, int count,
               Word* __restrict out) {
    for (int i = 0; i < count; ++i) out[i] = left[i] >> down | right[i] << up;
}

template <class Isa>
Word changed_columns(const Word* before, const Word* after) {
    Word columns = 0;
    for (int i = 0; i < 64; ++i) columns |= before[i] ^ after[i];
    return columns;
}

template <class Isa>
Word copy_rows(const Word* __restrict from, Word* __restrict to) {
    Word columns = 0;
    for (int i = 0; i < 64; ++i) columns |= to[i] = from[i];
    return columns;
}

template <class Isa>
inline constexpr RowFunctions row_functions{join_rows<Isa>, changed_columns<Isa>, copy_rows<Isa>};

}  // namespace life_hpc::kernels
