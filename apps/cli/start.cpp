#include "apps/cli/start.hpp"

#include <bit>

#include "apps/cli/console.hpp"
#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/soup.hpp"
#include "engine/io/patterns/reader.hpp"

namespace life_hpc::cli {
namespace {

using detail::CheckpointHeader;
using detail::CheckpointReader;
using detail::grid_of;

Start from_soup(const RunRequest& request, Team& team) {
    const Placement& placement = request.placement;
    if (!placement.size && request.resume)
        throw InputError(
            fmt::format("there is no checkpoint {} to resume, and no --size or INPUT to start with",
                        *request.checkpoint));
    if (!placement.size)
        throw InputError("a random soup needs --size; or give a pattern as INPUT (see --help)");
    const auto [width, height] = *placement.size;
    const Soup soup{request.density.value_or(Soup().density), request.seed.value_or(Soup().seed)};
    const Rule rule = placement.rule.value_or(Rule());
    auto [board, extent] =
        detail::board_for_soup(width, height, placement.boundary.value_or(Boundary::torus));
    detail::check_rule(rule, board.boundary());
    const Rect share = team.share_of(board);
    if (team.size() > 1) {
        // Ranks on one node draw on the same memory, so all must look before any takes its part.
        detail::check_soup_fits(share, fmt::format("each rank's part of a {}x{} soup", width, height),
                                soup.density, team.neighbours());
        team.announce(0);
    }
    detail::fill_soup(grid_of(board), extent, share, soup, detail::resolve_threads(request.options.threads));
    return {std::move(board), rule, 0, {soup, width, height}};
}

Start from_pattern(const std::string& input, const Placement& placement, Team& team) {
    const auto share = [&](const Board& board) { return team.share_of(board); };
    Pattern pattern = team.size() == 1 ? read_pattern(input, placement)
                                       : detail::read_pattern_part(input, placement, share);
    if (team.leads()) {
        for (const std::string& warning : pattern.warnings) warn(warning);
    }
    return {std::move(pattern.board), pattern.rule, pattern.generation, {.input = input}};
}

Board load_share(const CheckpointReader& reader, Boundary boundary, int threads, Team& team) {
    Board board(reader.header().width, reader.header().height, boundary);
    const Rect share = team.share_of(board);
    reader.check_totals(
        team.sum_of(reader.load_band(grid_of(board), {share.y, share.y + share.height}, threads)));
    return board;
}

/// The saved cells on a board of another size, with the two boards' middles together unless `at` is given.
Board moved(const Board& source, Board target, const std::optional<Point>& at, const std::string& name) {
    const Rect box = detail::live_box_of(grid_of(source));
    Point shift{target.width() / 2 - source.width() / 2, target.height() / 2 - source.height() / 2};
    if (at) {
        const std::int64_t origin = detail::users_zero(target.boundary());
        const Rect corner = source.boundary() == Boundary::open ? box : Rect{};
        shift = {origin + at->x - corner.x, origin + at->y - corner.y};
    }
    const Rect placed{box.x + shift.x, box.y + shift.y, box.width, box.height};
    if (box.width != 0 && detail::intersect(placed, grid_of(target).area()) != placed) {
        throw InputError(fmt::format("{}: its {}x{} pattern at {},{} does not fit the {}x{} board", name,
                                     box.width, box.height, placed.x, placed.y, target.width(),
                                     target.height()));
    }
    grid_of(source).for_each_tile([&](detail::TilePos pos, const detail::Tile& tile) {
        for (int y = 0; y < detail::tile_side; ++y) {
            if (tile.rows[y] == 0) continue;
            const int first = std::countr_zero(tile.rows[y]);
            grid_of(target).set_bits(pos.left() + first + shift.x, pos.top() + y + shift.y,
                                     tile.rows[y] >> first);
        }
    });
    return target;
}

Start from_checkpoint(const std::string& input, const RunRequest& request, Team& team) {
    const CheckpointReader reader(input);
    const CheckpointHeader& header = reader.header();
    const Placement& wanted = request.placement;
    const bool was_open = header.boundary == Boundary::open;
    const Boundary boundary =
        wanted.boundary.value_or(was_open && wanted.size ? Boundary::torus : header.boundary);
    const bool open = boundary == Boundary::open;
    if (open && wanted.size) throw InputError("--size cannot be used with an INPUT on the open plane");
    if (was_open && !open && !wanted.size)
        throw InputError(fmt::format("--boundary {} needs --size", to_string(boundary)));
    const Size saved{header.width, header.height};
    const Size size = open ? Size{Board::max_side, Board::max_side} : wanted.size.value_or(saved);

    Start start{Board(size.width, size.height, boundary),
                wanted.rule.value_or(header.rule),
                header.generation,
                {.input = input}};
    if (size == saved && !wanted.at) {
        start.board = load_share(reader, boundary, request.options.threads, team);
    } else if (team.size() == 1) {
        start.board = moved(reader.board(request.options.threads), std::move(start.board), wanted.at, input);
    } else {
        throw InputError("--size and --at cannot move a checkpoint's cells under MPI");
    }
    return start;
}

void check_agreement(const RunRequest& request, const CheckpointHeader& header) {
    const auto check = [&](std::string_view option, const auto& asked, const auto& saved,
                           const std::string& text) {
        if (asked && !(*asked == saved))
            throw InputError(fmt::format("{} contradicts the checkpoint {}, which has {}", option,
                                         *request.checkpoint, text));
    };
    const Origin& origin = header.origin;
    const Size size =
        origin.soup ? Size{origin.soup_width, origin.soup_height} : Size{header.width, header.height};
    check("--size", request.placement.size, size, fmt::format("{}x{}", size.width, size.height));
    check("--boundary", request.placement.boundary, header.boundary, std::string(to_string(header.boundary)));
    check("--rule", request.placement.rule, header.rule, header.rule.to_string());
    if (origin.soup) {
        check("--density", request.density, origin.soup->density, fmt::format("{}", origin.soup->density));
        check("--seed", request.seed, origin.soup->seed, std::to_string(origin.soup->seed));
    } else if (request.density || request.seed) {
        throw InputError(fmt::format("{} contradicts the checkpoint {}, whose run began with {}",
                                     request.seed ? "--seed" : "--density", *request.checkpoint,
                                     origin.input));
    }
}

/// The request that would begin the checkpoint's run again.
RunRequest original_request(RunRequest request, const CheckpointHeader& header, bool from_input) {
    request.placement.boundary = header.boundary;
    request.placement.rule = header.rule;
    if (header.boundary != Boundary::open) request.placement.size = Size{header.width, header.height};
    if (const Origin& origin = header.origin; !from_input && origin.soup) {
        request.input.reset();
        request.placement.size = Size{origin.soup_width, origin.soup_height};
        request.density = origin.soup->density;
        request.seed = origin.soup->seed;
    }
    return request;
}

}  // namespace

Start start_afresh(const RunRequest& request, Team& team) {
    Start start = !request.input                  ? from_soup(request, team)
                  : is_checkpoint(*request.input) ? from_checkpoint(*request.input, request, team)
                                                  : from_pattern(*request.input, request.placement, team);
    start.origin.generation = start.generation;
    if (request.checkpoint || has_output(request, ".h5")) {
        start.origin.digest = team.sum_of(detail::measure(grid_of(start.board),
                                                          detail::resolve_threads(request.options.threads)))
                                  .digest;
    }
    if (request.until_stable && !start.origin.soup) start.first_board = start.board;
    return start;
}

Start resume(const RunRequest& request, Team& team) {
    const std::string& path = *request.checkpoint;
    const CheckpointReader reader(path);
    const CheckpointHeader& header = reader.header();
    check_agreement(request, header);
    const std::uint64_t done = header.generation - header.origin.generation;
    if (request.length_given && request.generations.value_or(done) < done) {
        throw InputError(
            fmt::format("--gens {} contradicts the checkpoint {}, whose run has done {} generations; --gens "
                        "counts from the run's start",
                        *request.generations, path, done));
    }
    detail::NamedArrays arrays = reader.arrays();

    std::error_code ignored;
    const bool has_input = request.input && !std::filesystem::equivalent(*request.input, path, ignored);
    const bool must_replay = request.until_stable && !arrays.contains(search_array);
    if (must_replay && !has_input && !header.origin.soup) {
        throw InputError(
            header.origin.input.empty()
                ? fmt::format("--until-stable cannot resume {}, which does not say how its run began; give "
                              "it as INPUT instead",
                              path)
                : fmt::format(
                      "--until-stable needs the run's INPUT, {}, since {} was saved without that option",
                      header.origin.input, path));
    }
    if (has_input || must_replay) {
        const RunRequest original = original_request(request, header, has_input);
        Start first = start_afresh(original, team);
        if (first.origin.digest != header.origin.digest || first.generation != header.origin.generation) {
            throw InputError(
                fmt::format("{} contradicts the checkpoint {}, whose run began with another board or --at; "
                            "to resume, INPUT may be left out",
                            original.input.value_or("the soup"), path));
        }
        if (must_replay) {
            reader.verify(request.options.threads);
            warn(
                fmt::format("{} was saved without --until-stable, so the run is replayed from its start to "
                            "find its first repeat",
                            path));
            first.saved_generation = header.generation;
            return first;
        }
    }
    Start start{load_share(reader, header.boundary, request.options.threads, team),
                header.rule,
                header.generation,
                header.origin,
                true,
                std::move(arrays),
                header.generation};
    if (request.until_stable && !header.origin.soup)
        start.first_board = reader.board(request.options.threads, detail::Layer::first_cells);
    return start;
}

}  // namespace life_hpc::cli
