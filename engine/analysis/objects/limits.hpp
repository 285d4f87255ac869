// How far the census looks for an object. Unlike tuning figures, these can change a result.
#pragma once

#include <cstdint>

namespace life_hpc::detail::limits {

inline constexpr std::int64_t object_side = 256;
inline constexpr std::int64_t object_period = 4096;
inline constexpr std::size_t clusters_in_an_object = 256;
/// Every cluster is left alone for so long. A longer period is found with the cluster's surroundings.
inline constexpr std::int64_t lone_period = 32;
/// That of clusters which each repeat by then, and disturb each other.
inline constexpr std::int64_t joint_period = 256;
/// A board is boiling if it has more clusters that do not repeat alone: so many, and one for every so many
/// tiles.
inline constexpr std::size_t restless_clusters = 1000;
inline constexpr std::size_t tiles_a_restless_cluster = 64;
/// Most of those are then chaos, and one is followed further only if it comes back to its place this soon.
inline constexpr std::int64_t boiling_period = 64;
/// So many that are left over get a second try, with a window that is this much wider than they are.
inline constexpr std::size_t few_clusters = 32;
inline constexpr std::int64_t wide_margin = 64;
/// With more ships that head for something, none is followed to see if it goes round a loop.
inline constexpr std::size_t followed_ships = 256;
/// Of the search for a way to divide islands that need each other.
inline constexpr int colouring_steps = 100'000;
/// Two objects that are close for longer are not shown to keep apart.
inline constexpr std::int64_t generations_close = 100'000;

/// As in lifelib: an apgcode spells out only a phase whose box, with a margin of one, has at most so many
/// cells, and only in so many letters.
inline constexpr std::int64_t spelt_area = 40'000;
inline constexpr std::size_t spelt_length = 1280;

// identify().
inline constexpr std::uint64_t identified_population = 1 << 22;
/// A pattern that has grown by more is no longer compared with its first generation.
inline constexpr std::uint64_t swing_of_population = 8;
/// Beyond any, no phase is looked at for an apgcode.
inline constexpr std::int64_t spelt_period = 1 << 22;
inline constexpr std::int64_t spelt_cells = 1 << 24;
inline constexpr double spelt_cells_of_all_phases = 1 << 30;
/// However small a pattern is, following it costs as much as so many cells do.
inline constexpr std::int64_t least_cells = 128;
/// Its population is counted in every generation for so many cell-generations, and then ever more seldom.
inline constexpr double counted_cell_generations = 1 << 29;
inline constexpr std::int64_t longest_counted_stretch = 1 << 18;
/// Of a period that is followed generation by generation, for its heat or for a yl code.
inline constexpr double followed_cell_generations = 1LL << 32;

/// The population repeats when a pattern comes back mirrored or turned: up to so often in its true period.
inline constexpr std::int64_t most_turns = 4;

// Linear growth.
/// Of the places where an emitter is sought in vain.
inline constexpr int fruitless_anchors = 8;
/// What is cut out and run in vain there adds up to at most so many times the board.
inline constexpr std::size_t boards_run_in_vain = 4;
/// Beyond these, an emitter is not told from its neighbours by its trail.
inline constexpr std::int64_t traced_side = 2048;
inline constexpr std::int64_t traced_piece_generations = 1 << 24;
/// What is emitted must be clear of all that comes after it within so many periods.
inline constexpr std::int64_t periods_to_get_clear = 1024;

// A search's soups.
inline constexpr std::int64_t soup_generations = 122'880;
inline constexpr std::int64_t soup_population = 20'000;
inline constexpr std::int64_t generations_in_soup_stepper = 16'384;
/// One that has left that is looked at so often.
inline constexpr std::int64_t soup_stage = 120;
/// One whose population falls sharply after this is run ahead by HashLife, in leaps. So many of those must
/// show no period.
inline constexpr std::int64_t age_to_look_ahead = 6000;
inline constexpr std::int64_t soup_leap = 512;
inline constexpr std::size_t leaps_without_period = 64;
/// An emitter's debris is counted as it lies then, which is about when apgsearch counts it.
inline constexpr std::int64_t debris_generation = 36'000;

}  // namespace life_hpc::detail::limits
