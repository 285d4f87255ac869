// Compiles a stretch of one file for an instruction set. A per-file -mavx2 would not do: the standard
// library's inline functions would get those instructions too, and the linker could pick that copy for the
// whole program. So include this header first, and define only templates of a file-local type between the two
// macros.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "kernels/kernel.hpp"

#define LIFE_HPC_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define LIFE_HPC_BEGIN_TARGET(features) \
    LIFE_HPC_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define LIFE_HPC_END_TARGET LIFE_HPC_PRAGMA(clang attribute pop)
#define LIFE_HPC_INNER_LOOP
#else
#define LIFE_HPC_BEGIN_TARGET(features) \
    LIFE_HPC_PRAGMA(GCC push_options) LIFE_HPC_PRAGMA(GCC target(features))
#define LIFE_HPC_END_TARGET LIFE_HPC_PRAGMA(GCC pop_options)
// Keeps GCC from reordering a circuit's gates, which costs register copies and spills.
#define LIFE_HPC_INNER_LOOP [[gnu::optimize("no-tree-ter", "no-tree-reassoc")]]
#endif

#define LIFE_HPC_INLINE [[gnu::always_inline]] inline
