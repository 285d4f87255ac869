// Many boards of the caller's, advanced as a sweep advances its soups.
#include <utility>

#include "engine/base/format.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/sweep.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {

void advance_stack(const Stack& stack, std::uint64_t generations, const Options& options,
                   const std::function<bool()>& cancelled, const std::function<void(double)>& advanced) {
    using namespace detail;
    check_options(options);
    if (stack.boundary == Boundary::open)
        refuse("a stack's boards keep their size, so the boundary must be torus or dead");
    const Topology topology(stack.size, stack.boundary);
    check_algorithm_suits(options, topology);
    const Rect area = topology.area();
    const auto board_bytes = static_cast<std::size_t>(area.width * area.height);
    if (stack.cells.size() % board_bytes != 0)
        refuse("{} cells are no whole number of {}x{} boards", stack.cells.size(), area.width, area.height);
    const std::size_t count = stack.cells.size() / board_bytes;
    const std::size_t batch_size = boards_together(stack.size, stack.boundary);
    const std::size_t batches = (count + batch_size - 1) / batch_size;
    const int threads = resolve_threads(options.threads);
    const bool apart = batches > 1 && side_by_side(stack.size, count, threads, 2);
    const std::uint64_t head_start = batch_size > 1 ? std::min(generations, tuning::generations_together) : 0;
    Options own_options = options;
    own_options.threads = apart ? 1 : threads;

    const auto check_cancelled = [&] {
        if (cancelled && cancelled()) throw CancelledError("stopped before all boards were advanced");
        return false;
    };
    const auto report = [&](std::uint64_t more) {
        if (advanced && more != 0)
            advanced(static_cast<double>(more) / static_cast<double>(generations) /
                     static_cast<double>(count));
    };
    const auto finish = [&](Board& board, std::span<std::uint8_t> cells) {
        report(head_start);
        if (head_start == generations) return board.read_cells(area, cells);
        Simulation simulation(std::move(board), stack.rule, own_options, head_start);
        std::uint64_t reported = head_start;
        const auto progress = [&](const Simulation& now) {
            report(now.generation() - std::exchange(reported, now.generation()));
        };
        simulation.run(
            {generations},
            {.progress = progress, .cancelled = check_cancelled, .patience = tuning::prompt_patience});
        progress(simulation);
        simulation.read_cells(area, cells);
    };
    parallel_for(batches, apart ? threads : 1, [&](std::size_t batch, int) {
        check_cancelled();
        const std::size_t first = batch * batch_size;
        const auto cells_of = [&](std::size_t index) {
            return stack.cells.subspan((first + index) * board_bytes, board_bytes);
        };
        std::vector<Board> boards;
        while (boards.size() < std::min(batch_size, count - first)) {
            const auto cells = cells_of(boards.size());
            boards.emplace_back(area.width, area.height, stack.boundary).write_cells(area, cells);
        }
        if (head_start > 0) advance_small_boards(boards, {stack.rule, options}, head_start);
        for (std::size_t index = 0; index < boards.size(); ++index) finish(boards[index], cells_of(index));
    });
}

}  // namespace life_hpc
