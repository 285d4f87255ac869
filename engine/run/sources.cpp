// What a run can begin with: a soup, a pattern, or a checkpoint's board.
#include "engine/run/sources.hpp"

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/band.hpp"
#include "engine/board/soup.hpp"
#include "engine/io/patterns/source.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

struct Start {
    Board board;
    Rule rule;
    Origin origin;
    bool reached_edge = false;
    Randomness randomness{};  ///< a checkpoint's
    Notes notes{};
};

void refuse_alive(const std::optional<std::string>& alive) {
    if (alive) refuse("`alive` is for drawings, matrices and images, and this is a checkpoint");
}

Start from_soup(const Source& source, const Options& options, Communicator& ranks) {
    const Placement& placement = source.placement;
    if (placement.at || placement.alive) refuse("`{}` needs `input`", placement.at ? "at" : "alive");
    if (!placement.size) refuse("a random soup needs `size`; or give a pattern as `input`");
    const Soup soup{source.density.value_or(Soup().density), source.seed.value_or(Soup().seed)};
    const Size size = *placement.size;
    if (const Boundary boundary = placement.boundary.value_or(Boundary::open);
        boundary != Boundary::open && is_endless(boundary) && std::max(size.width, size.height) == max_side)
        refuse("a random soup on a grid without end needs `size`; or give a pattern as `input`");
    const Model model{placement.rule.value_or(Rule()),
                      Topology::around(size, placement.boundary.value_or(Boundary::torus)),
                      source.randomness()};
    choose_backend(
        {.model = model, .options = options, .processes = ranks.size()});  // before the work of seeding
    Board board = empty_board(model.topology, ranks);
    seed_soup(tiles_of(board), size, soup, options.threads);
    return {std::move(board), model.rule, {soup, size.width, size.height}};
}

/// Copies the saved cells to where a pattern with this layout would go.
void place(const TileMap& saved, Board& target, const Layout& layout, const Placement& placement,
           const std::string& name) {
    const Rect live = live_box_of(saved);
    const Point shift = origin_on(target, layout, placement, Extent{live}).value();
    if (const std::string cause = misfit(target, live, shift); !cause.empty())
        throw InputError(name + ": " + cause);
    tiles_of(target).paste(shift, saved);
}

Start from_checkpoint(const std::string& input, const Placement& placement, int threads,
                      Communicator& ranks) {
    refuse_alive(placement.alive);
    const CheckpointReader reader(input);
    const CheckpointHeader& header = reader.header();
    if (placement.as_pattern && !header.model.randomness.is_none())
        refuse("{} is a run with {}, which a pattern's fate leaves out: save its board as RLE first", input,
               setting_of(header.model.randomness));
    const Topology saved = header.model.topology;
    // By default the two boards' middles lie together.
    Layout layout{.position = Point{-(saved.size().width / 2), -(saved.size().height / 2)},
                  .corner = saved.endless() ? Corner::of_live_cells : Corner::at_zero};
    if (!saved.is_plane()) layout.grid = saved;
    Board board = empty_board(topology_for(layout, placement), ranks);
    // Of the two, only an endless board holds the difference from a live background.
    const Rule rule = placement.rule.value_or(header.model.rule);
    const bool is_inverted = saved.endless() != topology_of(board).endless() && fills_empty_space(rule) &&
                             has_live_background(header.model.rule, header.generation);
    const auto inverted_if = [](bool wanted, Board cells) {
        return wanted ? inverse_of(std::move(cells)) : std::move(cells);
    };
    if (topology_of(board).size() == saved.size() && !placement.at) {
        board = reader.read_into(std::move(board), threads);
    } else if (header.tree_population && placement.at && ranks.size() == 1) {
        // Moved first, since only then may it fit the tiles.
        const bool on_plane = topology_of(board).is_plane();
        Board plane = reader.board(threads);
        hold_at(plane, *tree_of(plane), on_plane ? placement.at : Point{});
        on_plane ? void(board = std::move(plane)) : place(tiles_of(plane), board, layout, placement, input);
    } else if (ranks.size() == 1) {
        place(tiles_of(inverted_if(is_inverted && !saved.endless(), reader.board(threads))), board, layout,
              placement, input);
    } else {
        refuse("`size` and `at` cannot move a checkpoint's cells under MPI");
    }
    try {
        if (rule.states() < header.model.rule.states()) check_has_states(board, rule);
    } catch (const InputError& error) {
        refuse("{} cannot run under {}: {}", input, rule.to_string(), error.message());
    }
    const Origin origin{.input = input, .generation = header.generation};
    const NamedArrays arrays = reader.arrays();
    // Cells that an edge has touched stay in doubt, wherever they are put.
    return {inverted_if(is_inverted && saved.endless(), std::move(board)),
            rule,
            origin,
            arrays.contains(edge_array),
            header.model.randomness,
            notes_in(arrays)};
}

Start from_input(const Source& source, int threads, const WarningHook& warn, Communicator& ranks) {
    const std::string& input = *source.input;
    if (source.density) refuse("`density` cannot be used with `input`");
    const bool is_saved_run = !source.input_is_text && is_checkpoint(input);
    if (source.seed && !source.names_randomness() &&
        (!is_saved_run || CheckpointReader(input).header().model.randomness.is_none()))
        refuse(
            "`seed` cannot be used with `input`, unless there is `synchrony`, `chance` or `noise` to draw "
            "for");
    if (is_saved_run) return from_checkpoint(input, source.placement, threads, ranks);
    Pattern pattern =
        (source.input_is_text ? read_text : read_source)(input, {source.placement, warn, ranks});
    return {.board = std::move(pattern.board),
            .rule = pattern.rule,
            .origin = {.input = name_of_source(input), .generation = pattern.generation},
            .notes = std::move(pattern.notes)};
}

InputFacts with_cells(InputFacts facts, const Board& board) {
    const Quadtree* tree = tree_of(board);
    const Totals totals = tree ? Totals{} : measure(tiles_of(board), resolve_threads(0));
    const Population population = tree ? tree->population() : totals.population;
    const std::optional<std::uint64_t> digest = tree ? tree->digest() : totals.digest;
    facts.size = topology_of(board).size();
    facts.boundary = board.boundary();
    facts.population = saturated(population);
    facts.exact_population = fmt::format("{}", population);
    facts.digest = digest.value_or(0);
    facts.has_digest = digest.has_value();
    facts.live_box = board.live_box();
    return facts;
}

}  // namespace

Simulation start_simulation(const Source& source, const Options& options, const WarningHook& warn,
                            Communicator& ranks) {
    check_options(options);
    const int threads = resolve_threads(options.threads);
    Start start = source.input ? from_input(source, threads, warn, ranks) : from_soup(source, options, ranks);
    const Quadtree* tree = tree_of(start.board);
    start.origin.digest =
        tree ? tree->fingerprint() : sum_over(ranks, measure(tiles_of(start.board), threads)).digest;
    const Setup setup{{start.rule, topology_of(start.board), source.randomness(start.randomness)},
                      options,
                      start.reached_edge};
    Simulation simulation = make_simulation(std::move(start.board), start.origin, setup);
    SimulationAccess::state(simulation).notes = std::move(start.notes);
    return simulation;
}

}  // namespace detail

Simulation start_simulation(const Source& source, const Options& options, const WarningHook& warn) {
    return detail::start_simulation(source, options, warn, detail::Communicator::alone());
}

Simulation resume_simulation(const std::filesystem::path& path, const Options& options) {
    detail::check_options(options);
    const detail::CheckpointReader reader(path);
    return detail::make_simulation(reader.board(options.threads), reader, reader.arrays(), options);
}

InputFacts describe_input(const std::string& input, const WarningHook& warn,
                          const std::optional<std::string>& alive) {
    using namespace detail;
    if (!is_checkpoint(input)) {
        const Pattern pattern = read_pattern(input, {.alive = alive}, warn);
        return with_cells({.format = pattern.format, .rule = pattern.rule, .generation = pattern.generation},
                          pattern.board);
    }
    refuse_alive(alive);
    const CheckpointReader reader(input);
    const CheckpointHeader& header = reader.header();
    const auto& [rule, topology, randomness] = header.model;
    const auto [population, digest] = header.totals;
    const Rect live_box = topology.to_user(reader.verify(0));
    InputFacts facts{"checkpoint", topology.size(), topology.boundary(), rule, header.generation, population,
                     digest,       live_box};
    facts.reached_edge = reader.arrays().contains(edge_array);
    facts.randomness = randomness;
    facts.exact_population = std::to_string(population);
    return header.tree_population ? with_cells(facts, reader.board(0)) : facts;
}

}  // namespace life_hpc
