// The tile stepper's measured figures. They change the speed, never a result. Costs are in cell updates.
#pragma once

#include <cstddef>

#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// The generations in a pass over scattered tiles. Whatever has a period that divides it can sleep: still
/// lifes, blinkers, pulsars, and oscillators of period 4, 6 and 12.
inline constexpr int shallow_depth = 12;
/// The generations in a pass over busy regions, where margins matter little and trips through memory much.
inline constexpr int deep_depth = 60;
/// For a board that is busy all over, if it is large enough to bear the margins or small enough to need none.
inline constexpr int deepest_depth = 2 * deep_depth;
static_assert(deep_depth % shallow_depth == 0 && deepest_depth <= kernels::max_generations);

namespace tuning {

// What a changed tile costs a generation, with the neighbours that it wakes; 1 in a deep pass over a busy
// board.
inline constexpr double busy_shallow_cost = 1.4;
inline constexpr double lone_shallow_cost = 4;
inline constexpr double lone_deep_cost = 25;

// Strips.
inline constexpr int transfer_cost = 3;                   ///< of loading or storing a cell
inline constexpr int whole_transfer_cost = 9;             ///< on a whole board, which passes through a bitmap
inline constexpr double column_end_cost = 1.5;            ///< in sheets
inline constexpr double cost_of_another_width = 200'000;  ///< a strip of its own, left mostly empty

// Caches. These were timed with AVX2; what applies only to wider vectors is an estimate.
inline constexpr int widest_sheet_fed_by_l2 = 256;  ///< narrow vectors take so many gates that L2 keeps up
inline constexpr int columns_in_l2 = 160;           ///< then: a block, and its rows
inline constexpr int columns_in_l1 = 13;            ///< else: the smallest batch
inline constexpr int ring_columns_in_l2 = 104;      ///< and these, besides the margins
inline constexpr int least_sheets = 16;
inline constexpr int most_sheets = 96;
inline constexpr int least_batch = 4;
inline constexpr int most_batch = 64;

// Threads.
inline constexpr double cost_worth_a_thread = 2e6;  ///< some 15 microseconds
inline constexpr std::size_t places_worth_a_thread = 2048;
inline constexpr double worth_of_another_thread = 0.7;
inline constexpr double long_pass = 6e8;  ///< some 4 ms; either of these is worth starting threads for
inline constexpr double long_run = 1.5e10;
inline constexpr double longer_than_any_stall = 5e9;
inline constexpr double seconds_lost_before_resting = 0.04;
inline constexpr double resting_seconds = 1;

}  // namespace tuning
}  // namespace life_hpc::detail
