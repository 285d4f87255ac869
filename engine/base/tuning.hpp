// The measured figures that hold for any algorithm. They change the speed, never a result.
#pragma once

#include <cstdint>

namespace life_hpc::detail::tuning {

// The least work that is worth another thread.
inline constexpr std::int64_t soup_tiles_a_thread = 1024;
inline constexpr std::size_t measured_sectors_a_thread = 32;
inline constexpr std::int64_t read_cells_a_thread = 1 << 24;
inline constexpr double cells_a_likely_thread = 1 << 15;  ///< while stepping, at the least
inline constexpr std::size_t drawn_sectors_a_thread = 8;

// Slices of a run, in seconds.
inline constexpr double usual_slice = 0.1;
inline constexpr double prompt_patience = 0.7;            ///< where Ctrl-C must be answered within a second
inline constexpr double patience_for_longest_stride = 2;  ///< it gains only a few per cent
inline constexpr double cautious_cell_rate = 30e9;        ///< of one thread, until it has been timed

// The search for a repeat probes once the run's work has grown by this share, and by so many probes' worth.
inline constexpr double work_growth_between_probes = 1.0 / 16;
inline constexpr double probes_worth_of_work = 8;
inline constexpr double single_step_cost = 10;  ///< in cell updates a cell

// The turns of tiles and HashLife under `auto`, in seconds or as shares of them.
inline constexpr double shortest_turn = 0.005;
inline constexpr double turn_share_of_run = 0.5;
inline constexpr double trial_share = 0.25;         ///< of the tiles' turn, for HashLife while it is slower
inline constexpr double hopeless_run_lengths = 20;  ///< if tiles would need more, it gets a whole turn
inline constexpr double least_turn_in_counts = 40;  ///< of a quadtree's tiles, for which all threads wait
inline constexpr double least_trial = 0.001;
inline constexpr double trial_seconds_a_tile = 2e-6;         ///< mostly to move it there and back
inline constexpr double most_tiles_expanded_at_once = 4096;  ///< a larger quadtree begins on HashLife
inline constexpr double memory_to_step_tiles = 4;            ///< times their own
inline constexpr double memory_beside_tiles = 32 << 20;      ///< bytes, for their pool's reserve and threads

// Objects.
inline constexpr std::size_t counted_tiles_a_thread = 512;
inline constexpr std::size_t remembered_bitmaps = 1 << 16;
inline constexpr std::int64_t common_bitmap_cells = 256;  ///< a larger one that does not repeat is forgotten
inline constexpr std::int64_t stage_unit = 60;            ///< of identify(), in generations
inline constexpr std::int64_t stages_a_doubling = 4;
inline constexpr std::int64_t first_scouted_generation = 1024;
inline constexpr std::int64_t age_for_patient_looks = 32'768;  ///< one in each doubling
inline constexpr std::uint64_t memory_for_a_soup = 128 << 20;  ///< on HashLife
inline constexpr std::uint64_t fewest_soups_a_batch = 8;
inline constexpr std::uint64_t most_soups_a_batch = 1024;
inline constexpr double seconds_a_batch = 0.05;
inline constexpr std::int64_t generations_between_lifts = 128;  ///< of ships from a SoupStepper

// Sweeps and stacks.
inline constexpr std::int64_t most_cells_for_a_thread = 2048 * 2048;  ///< larger boards keep all threads busy
inline constexpr std::int64_t most_cells_together = 512 * 512;
inline constexpr std::int64_t rows_together = 8192;  ///< with margins, they fill the widest kernel's strips
inline constexpr std::uint64_t generations_together = 3000;  ///< by then, letting the ash sleep gains more
inline constexpr std::int64_t most_cells_side_by_side = 128 * 128;  ///< a vector each, which fit the cache
inline constexpr std::uint64_t thinnest_side_by_side = 3;       ///< a board for so many of a vector's bits
inline constexpr std::uint64_t updates_side_by_side = 1 << 24;  ///< of a board, before it goes on alone
inline constexpr std::uint64_t generations_with_mixed_rules = 1 << 16;
inline constexpr double updates_worth_compiling = 4e9;   ///< for each of many rules
inline constexpr std::size_t even_batches_a_thread = 4;  ///< of those that all take as long
inline constexpr std::uint64_t most_turns_a_batch = 64;
inline constexpr std::size_t soup_cells_a_batch = 1 << 20;
inline constexpr std::size_t batches_a_thread = 64;  ///< many may have to wait for a slow one before them
inline constexpr std::uint64_t waiting_samples_a_thread = 1 << 22;

}  // namespace life_hpc::detail::tuning
