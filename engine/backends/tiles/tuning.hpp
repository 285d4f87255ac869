// The tile stepper's measured figures. They change the speed, never a result. Costs are in cell updates.
#pragma once

#include <cstddef>

#include <array>

#include "kernels/kernel.hpp"

namespace life_hpc::detail {

/// The generations in a sparse step. Whatever has a period that divides it costs nothing, even right beside
/// activity: still lifes and blinkers.
using kernels::sparse_depth;
/// The generations in a pass. Whatever has a period that divides it sleeps, unless activity is near.
inline constexpr int deep_depth = 60;
/// For a board that is busy all over, if it is large enough to bear the margins or small enough to need none.
inline constexpr int deeper_depth = 2 * deep_depth;
/// For such a torus, if rings with flanks leave it no margins at all.
inline constexpr int deepest_depth = 3 * deep_depth;
static_assert(deep_depth % sparse_depth == 0 && deepest_depth < kernels::max_generations);

namespace tuning {

// Sparse steps.
inline constexpr double sparse_step_cost = 10'000;
inline constexpr double sparse_row_cost = 580;
inline constexpr double sparse_row_cost_with_wide_vectors =
    1000;  ///< in a whole sector, whose strips gain more from them
inline constexpr double sparse_rows_a_changed_row = 1.48;
inline constexpr double sparse_rows_a_live_tile = 100;  ///< with fetching and storing it
inline constexpr double fading_of_sparse_rows = 0.9;    ///< a pass
inline constexpr double sparse_in_sight = 0.75;         ///< of their present cost, a few passes later
inline constexpr double gain_from_deepest = 0.03;

inline constexpr std::size_t most_islands = 48;

// Single steps.
inline constexpr int single_steps_before_pairing = 4;
inline constexpr int most_single_steps_between_tries = 1024;
inline constexpr std::size_t most_paired_edits = 4096;
inline constexpr double single_step_tile_cost = 50'000;

// Windows, for models with chance. Their sides are in tiles, without the margins.
inline constexpr double chance_cell_cost = 8;
inline constexpr double window_share_of_l2 = 0.7;
inline constexpr int least_window_side = 20;
inline constexpr int most_window_side = 60;
static_assert(most_window_side + 4 <= kernels::WindowAxis::most_lines);
inline constexpr int windows_a_thread = 4;
inline constexpr int most_window_cuts = 48;

// A longer range.
inline constexpr std::array depths_in_range{deep_depth, 12, 6, 4};  ///< the first whose margin fits a tile

// Strips.
inline constexpr int transfer_cost = 3;                   ///< of loading or storing a cell
inline constexpr int whole_transfer_cost = 9;             ///< on a whole board, which passes through a bitmap
inline constexpr int flank_cost = 8;                      ///< of giving one and taking one, in columns
inline constexpr double column_end_cost = 1.5;            ///< in folds
inline constexpr double cost_of_another_width = 200'000;  ///< a strip of its own, left mostly empty
inline constexpr double share_left_by_joining = 0.85;
inline constexpr double cost_of_fraying = 0.45;
inline constexpr int most_extra_rows_of_strips = 7;

// Caches.
inline constexpr int l2s_for_a_whole_board = 3;    ///< L3 keeps up with a board that is stepped whole
inline constexpr int widest_fold_fed_by_l2 = 256;  ///< narrow vectors take so many gates that L2 keeps up
inline constexpr int columns_in_l2 = 160;          ///< then: a block, and its rows
inline constexpr int columns_in_l1 = 13;           ///< else: the smallest batch
inline constexpr int columns_in_l1_a_plane = 7;    ///< likewise, with more states
inline constexpr int ring_columns_in_l2 =
    224;  ///< and these besides the margins, for a block, its rows and its tiles
inline constexpr int least_width_worth_fetching =
    256;  ///< narrower pieces are mostly small boards, in the cache
inline constexpr int least_folds = 16;
inline constexpr int most_folds = 96;
inline constexpr int least_batch = 4;
inline constexpr int least_batch_worth_fitting = 16;  ///< into L1, where L2 keeps up
inline constexpr int most_batch = 64;

// Threads.
inline constexpr double cost_worth_a_thread = 2e6;  ///< some 15 microseconds
inline constexpr std::size_t most_tasks_a_thread = 256;
inline constexpr double worth_of_another_thread = 0.7;
inline constexpr double long_pass = 6e8;  ///< some 4 ms; either of these is worth starting threads for
inline constexpr double long_run = 1.5e10;
inline constexpr double longer_than_any_stall = 5e9;
inline constexpr double seconds_lost_before_resting = 0.04;
inline constexpr double resting_seconds = 1;

}  // namespace tuning
}  // namespace life_hpc::detail
