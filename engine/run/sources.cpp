// What a run can begin with: a soup, a pattern, or a checkpoint's board.
#include "engine/run/starting.hpp"

#include <bit>

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/band.hpp"
#include "engine/board/soup.hpp"
#include "engine/io/patterns/layout.hpp"
#include "engine/io/patterns/reader.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

struct Start {
    Board board;
    Rule rule;
    Origin origin;
    bool reached_edge = false;
};

void refuse_alive(const std::optional<std::string>& alive, std::string_view source) {
    if (alive) refuse("--alive is for drawings, matrices and images, and this is {}", source);
}

Start from_soup(const Source& source, const Options& options, Communicator& ranks) {
    const Placement& placement = source.placement;
    if (!placement.size) throw InputError("a random soup needs --size; or give a pattern as INPUT");
    if (placement.at) throw InputError("a random soup cannot be placed: --at needs an INPUT");
    refuse_alive(placement.alive, "a soup");
    const Soup soup{source.density.value_or(Soup().density), source.seed.value_or(Soup().seed)};
    const Rule rule = placement.rule.value_or(Rule());
    const Boundary boundary = placement.boundary.value_or(Boundary::torus);
    const Topology topology = Topology::around(*placement.size, boundary);
    topology.check(rule);  // before the work of seeding
    check_algorithm_suits(options, topology);
    const Origin origin{soup, placement.size->width, placement.size->height};
    return {make_soup(*placement.size, boundary, soup, options.threads, ranks), rule, origin};
}

Pattern read_band(const std::string& input, const Placement& placement, const WarningHook& warn,
                  const Communicator& ranks) {
    const auto band = [&](const Board& board) { return own_band(topology_of(board), ranks); };
    Pattern pattern = ranks.size() == 1
                          ? read_pattern(input, placement)
                          : read_pattern_part(input, placement, band, ranks.size_on_this_machine());
    for (const std::string& warning : pattern.warnings) {
        if (warn) warn(warning);
    }
    return pattern;
}

/// Copies the saved cells to where a pattern with this layout would go.
void place(const TileMap& saved, Board& target, const Layout& layout, const Placement& placement,
           const std::string& name) {
    const Rect live = live_box_of(saved);
    const Point shift = origin_on(target, layout, placement, Extent{live}).value();
    if (const std::string cause = misfit(target, live, shift); !cause.empty())
        throw InputError(name + ": " + cause);
    saved.for_each_tile([&](TilePos pos, const Tile& tile) {
        for (int y = 0; y < tile_side; ++y) {
            if (tile.rows[y] == 0) continue;
            const int first = std::countr_zero(tile.rows[y]);
            tiles_of(target).set_bits(pos.left() + first + shift.x, pos.top() + y + shift.y,
                                      tile.rows[y] >> first);
        }
    });
}

Start from_checkpoint(const std::string& input, const Placement& placement, int threads,
                      Communicator& ranks) {
    refuse_alive(placement.alive, "a checkpoint");
    const CheckpointReader reader(input);
    const CheckpointHeader& header = reader.header();
    const Topology saved = header.topology();
    // By default the two boards' middles lie together.
    Layout layout{.position = Point{-(header.width / 2), -(header.height / 2)},
                  .corner = saved.endless() ? Corner::of_live_cells : Corner::at_zero};
    if (!saved.endless()) layout.grid = NamedGrid{saved.size(), saved.boundary()};
    Board board = empty_board_for(layout, placement);
    if (topology_of(board).size() == saved.size() && !placement.at) {
        board = reader.board(threads, Layer::cells, ranks, board.boundary());
    } else if (header.tree_population && placement.at && ranks.size() == 1) {
        // Moved first, since only then may it fit the tiles.
        const bool endless = topology_of(board).endless();
        Board plane = reader.board(threads);
        hold_at(plane, *tree_of(plane), endless ? placement.at : Point{});
        endless ? void(board = std::move(plane)) : place(tiles_of(plane), board, layout, placement, input);
    } else if (ranks.size() == 1) {
        place(tiles_of(reader.board(threads)), board, layout, placement, input);
    } else {
        throw InputError("--size and --at cannot move a checkpoint's cells under MPI");
    }
    const Origin origin{.input = input, .generation = header.generation};
    // Cells that an edge has touched stay in doubt, wherever they are put.
    return {std::move(board), placement.rule.value_or(header.rule), origin,
            reader.arrays().contains(edge_array)};
}

Start from_input(const Source& source, int threads, const WarningHook& warn, Communicator& ranks) {
    const std::string& input = *source.input;
    if (source.density || source.seed)
        throw InputError("--density and --seed are for a soup, not for an INPUT");
    if (is_checkpoint(input)) return from_checkpoint(input, source.placement, threads, ranks);
    Pattern pattern = read_band(input, source.placement, warn, ranks);
    return {std::move(pattern.board), pattern.rule, {.input = input, .generation = pattern.generation}};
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
    return make_simulation(std::move(start.board), start.origin,
                           Setup{start.rule, options, &ranks, start.reached_edge});
}

}  // namespace detail

Simulation start_simulation(const Source& source, const Options& options, const WarningHook& warn) {
    return detail::start_simulation(source, options, warn, detail::Communicator::alone());
}

Simulation resume_simulation(const std::filesystem::path& path, const Options& options) {
    detail::check_options(options);
    const detail::CheckpointReader reader(path);
    return detail::make_simulation(reader, reader.arrays(), options, detail::Communicator::alone());
}

InputFacts describe_input(const std::string& input, const WarningHook& warn,
                          const std::optional<std::string>& alive) {
    using namespace detail;
    if (!is_checkpoint(input)) {
        const Pattern pattern = read_band(input, {.alive = alive}, warn, Communicator::alone());
        return with_cells({.format = pattern.format, .rule = pattern.rule, .generation = pattern.generation},
                          pattern.board);
    }
    refuse_alive(alive, "a checkpoint");
    const CheckpointReader reader(input);
    const CheckpointHeader& header = reader.header();
    const InputFacts facts{"checkpoint",
                           header.topology().size(),
                           header.boundary,
                           header.rule,
                           header.generation,
                           header.totals.population,
                           header.totals.digest,
                           header.topology().to_user(reader.verify(0)),
                           reader.arrays().contains(edge_array),
                           std::to_string(header.totals.population)};
    return header.tree_population ? with_cells(facts, reader.board(0)) : facts;
}

}  // namespace life_hpc
