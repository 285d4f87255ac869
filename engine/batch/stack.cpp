// The caller's own boards, a byte a cell.
#include <variant>

#include <utility>

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/division.hpp"
#include "engine/batch/driver.hpp"
#include "engine/board/cells.hpp"
#include "engine/board/packing.hpp"
#include "engine/board/soup.hpp"
#include "engine/run/run_state.hpp"
#include "life_hpc/sweep.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// Does work(first, count) for all boards, or throws CancelledError.
void for_all_boards(std::uint64_t boards, std::uint64_t length, int threads,
                    const std::function<bool()>& cancelled,
                    const std::function<bool(std::uint64_t, std::uint64_t)>& work) {
    const Batches<std::monostate> batches{.most_waiting = tuning::batches_a_thread * threads,
                                          .length = [&](std::uint64_t) { return length; },
                                          .run = [&](std::uint64_t first, std::uint64_t count,
                                                     auto&) { return work(first, count) ? count : 0; },
                                          .deliver = [](const auto&, std::uint64_t) {},
                                          .cancelled = cancelled};
    if (boards != 0 && run_batches(0, boards, threads, batches) < boards)
        throw CancelledError("stopped before all boards were done");
}

std::uint64_t count_boards(std::size_t bytes, Size size, std::uint64_t frames = 1) {
    const auto cells = static_cast<std::size_t>(size.width * size.height);
    if (bytes % cells != 0 || bytes / cells % frames != 0)
        refuse("{} cells are no whole number of {}x{} boards{}", bytes, size.width, size.height,
               frames > 1 ? fmt::format(" with {} frames each", frames) : "");
    return bytes / cells / frames;
}

void check_seeds(std::uint64_t first, std::uint64_t boards) {
    if (boards > 0 && boards - 1 > UINT64_MAX - first)
        refuse("the {} seeds from `seed={}` would pass 2^64", boards, first);
}

/// A board's cells at the start, in a stack with so many frames of each.
std::span<const std::uint8_t> start_of(const Stack& stack, std::uint64_t frames, std::uint64_t board) {
    const auto bytes = static_cast<std::size_t>(stack.size.width * stack.size.height);
    return stack.source.empty() ? stack.cells.subspan(board * frames * bytes, bytes)
                                : stack.source.subspan(board * bytes, bytes);
}

void write_first_frames(const Stack& stack, std::uint64_t frames, std::uint64_t boards) {
    for (std::uint64_t board = 0; board < boards; ++board) {
        const std::span<const std::uint8_t> from = start_of(stack, frames, board);
        const std::span frame = stack.cells.subspan(board * frames * from.size(), from.size());
        std::ranges::transform(from, frame.begin(),
                               [has_states = stack.rule.states() > 2](std::uint8_t cell) -> std::uint8_t {
                                   return has_states ? cell : cell != 0;
                               });
    }
}

struct Stacker {
    const Stack& stack;
    const std::uint64_t generations;
    const Division division;
    const std::function<bool()>& cancelled;
    const std::function<void(double board_generations)> report;
    const std::size_t bytes = stack.size.width * stack.size.height;
    const std::uint64_t frames = stack.frames(generations);

    /// The generation of the next frame after this one, or of the end.
    std::uint64_t next_stop(std::uint64_t generation) const {
        return stack.every == 0 ? generations
                                : std::min(Sampling{stack.every}.next_after(generation), generations);
    }
    std::span<std::uint8_t> cells(std::uint64_t board, std::uint64_t generation) const {
        const std::uint64_t frame =
            stack.every == 0 || generation == 0 ? 0 : (generation - 1) / stack.every + 1;
        return stack.cells.subspan((board * frames + frame) * bytes, bytes);
    }
    Progress progress_of(std::uint64_t boards) const {
        return [this, boards](std::uint64_t done) {
            report(static_cast<double>(boards) * static_cast<double>(done));
            return !cancelled();
        };
    }

    /// For boards that go side by side to the end, and so need no tiles.
    bool run_in_bits(std::uint64_t first, std::uint64_t count) const {
        SideBySide bits(division.setup.model.topology, kernel_for(division.setup));
        bits.set_rules({&stack.rule, 1});
        const auto step = [&](std::uint64_t some) { bits.advance(some); };
        for (const std::uint64_t end = first + count; first < end; first += division.batch_length) {
            const int places = static_cast<int>(std::min(division.batch_length, end - first));
            bits.load(places, start_of(stack, frames, first).data(),
                      stack.source.empty() ? frames * bytes : bytes);
            for (std::uint64_t generation = 0; generation < generations;) {
                const std::uint64_t stop = next_stop(generation);
                if (!in_moments(stop - std::exchange(generation, stop),
                                static_cast<double>(bytes * division.batch_length), step,
                                progress_of(places)))
                    return false;
                bits.store(places, cells(first, stop).data(), frames * bytes);
            }
        }
        return true;
    }

    bool run_on_tiles(std::uint64_t first, std::uint64_t count) const {
        std::vector<Board> boards;
        for (std::uint64_t i = 0; i < count; ++i) {
            Board& board = boards.emplace_back(empty_board(division.setup.model.topology));
            board.set_states(stack.rule.states());
            board.write_cells(board.area(), start_of(stack, frames, first + i));
        }
        Together together(division, boards, {&stack.rule, 1});
        for (std::uint64_t generation = 0; generation < division.head_start;) {
            const std::uint64_t frame = next_stop(generation);
            const std::uint64_t stop = std::min(frame, division.head_start);
            if (!together.advance(stop - std::exchange(generation, stop), progress_of(count))) return false;
            for (std::uint64_t i = 0; i < count && stop == frame; ++i)
                boards[i].read_cells(boards[i].area(), cells(first + i, stop));
        }
        for (std::uint64_t i = 0; i < count && division.head_start < generations; ++i) {
            if (!finish(first + i, std::move(boards[i]))) return false;
        }
        return true;
    }

    bool finish(std::uint64_t number, Board board) const {
        Setup setup = division.setup;
        setup.model.randomness.seed += number;
        const Rect area = board.area();
        const std::uint64_t first = stack.generation;
        std::uint64_t reported = first + division.head_start;
        Simulation simulation = make_simulation(std::move(board), Origin{.generation = reported}, setup);
        RunHooks hooks{.cancelled = cancelled, .patience = tuning::prompt_patience};
        hooks.progress = [&](const Simulation& now) {
            report(static_cast<double>(now.generation() - std::exchange(reported, now.generation())));
        };
        for (std::uint64_t done = division.head_start; done < generations;) {
            done = next_stop(done);
            if (simulation.run({first + done}, hooks).cancelled) return false;
            simulation.read_cells(area, cells(number, done));
        }
        hooks.progress(simulation);
        return true;
    }
};

}  // namespace
}  // namespace detail

std::uint64_t Stack::frames(std::uint64_t generations) const {
    if (every == 0 || generations == 0) return 1;
    return std::min((generations - 1) / every, UINT64_MAX - 2) + 2;
}

void advance_stack(const Stack& stack, std::uint64_t generations, const Options& options,
                   const std::function<bool()>& cancelled, const std::function<void(double)>& advanced) {
    using namespace detail;
    if (is_endless(stack.boundary))
        refuse(
            "a stack's boards keep their size, so the boundary must be torus or dead, or another finite one");
    const Setup setup{{stack.rule, Topology(stack.size, stack.boundary), stack.randomness}, options};
    choose_backend(setup);
    const std::uint64_t frames = stack.frames(generations);
    const std::uint64_t boards = count_boards(stack.cells.size(), stack.size, frames);
    if (!stack.randomness.is_none()) check_seeds(stack.randomness.seed, boards);
    if (generations > UINT64_MAX - stack.generation)
        refuse("`gens` would take generation {} past 2^64", stack.generation);
    if (!stack.source.empty() && count_boards(stack.source.size(), stack.size) != boards)
        refuse("a stack of {} boards needs as many in its source", boards);
    for (std::uint64_t board = 0; board < boards && stack.rule.states() > 2; ++board)
        check_states(start_of(stack, frames, board), stack.rule.states());
    if (stack.every != 0 || generations == 0) write_first_frames(stack, frames, boards);
    if (boards == 0 || generations == 0) return;

    const LastingCancel cancel(cancelled);
    const double work = static_cast<double>(boards) * static_cast<double>(generations);
    const Stacker stacker{stack, generations,
                          Division({.setup = setup,
                                    .size = stack.size,
                                    .goal = {generations},
                                    .boards = boards,
                                    .goes_alone = !can_go_together(setup.model)}),
                          cancel.is_asked,
                          [&](double done) { advanced&& done != 0 ? advanced(done / work) : void(); }};
    const Division& division = stacker.division;
    const bool is_all_in_bits = division.side_by_side && division.head_start == generations;
    // Several turns of the bits share their memory, where there are enough for all threads.
    const std::uint64_t turns =
        !is_all_in_bits ? 1
                        : std::clamp<std::uint64_t>(boards / division.batch_length / division.at_once /
                                                        tuning::even_batches_a_thread,
                                                    1, tuning::most_turns_a_batch);
    for_all_boards(
        boards, division.batch_length * turns, division.at_once, cancel.is_asked,
        std::bind_front(is_all_in_bits ? &Stacker::run_in_bits : &Stacker::run_on_tiles, &stacker));
}

void fill_with_soups(std::span<std::uint8_t> cells, Size size, const Soup& first, int threads,
                     const std::function<bool()>& cancelled) {
    using namespace detail;
    check_soup(TileMap(Topology(size, Boundary::torus)), {1, 1}, first.density);
    const std::uint64_t boards = count_boards(cells.size(), size);
    check_seeds(first.seed, boards);
    const auto bytes = static_cast<std::size_t>(size.width * size.height);
    for_all_boards(boards, tuning::soup_cells_a_batch / bytes + 1, resolve_threads(threads), cancelled,
                   [&](std::uint64_t begin, std::uint64_t count) {
                       for (std::uint64_t board = begin; board < begin + count; ++board)
                           write_soup(&cells[board * bytes], size, {first.density, first.seed + board});
                       return true;
                   });
}

}  // namespace life_hpc
