#include "apps/cli/sweep_batch.hpp"

#include "apps/cli/signals.hpp"
#include "engine/algorithms/pacer.hpp"
#include "engine/algorithms/tiles/together.hpp"
#include "engine/analysis/cycle_search.hpp"

namespace life_hpc::cli {
namespace {

/// After this, most of a small soup is ash, and letting it sleep beats filling the vectors.
constexpr std::uint64_t generations_together = 3000;

bool stepped_together(const SweepRequest& request, Size size) {
    return !request.until_stable && request.boundary != Boundary::open &&
           size.width * size.height <= 512 * 512;
}

Board soup_of(const SweepRequest& request, const SweepRun& run, int threads) {
    return Board::random(run.size.width, run.size.height, request.boundary, run.soup, threads);
}

/// Takes a board from `generation` to the run's end; nothing if a signal comes first.
std::optional<SweepResult> finish(const SweepRequest& request, const SweepRun& run, Board board,
                                  std::uint64_t generation, int threads) {
    const std::uint64_t end = request.generations.value_or(UINT64_MAX);
    if (generation == end) return SweepResult{end, detail::measure(detail::grid_of(board), threads)};
    const auto keep_going = [] { return StopSignals::received() == 0; };
    detail::Stepper stepper(std::move(board), run.rule, detail::find_kernel(request.options.kernel),
                            {.threads = threads, .tracking = request.options.tracking}, generation);
    std::optional<detail::CycleSearch> search;
    if (request.until_stable)
        search.emplace(
            stepper, detail::CycleSearch::Hooks{[&] { return soup_of(request, run, threads); }, keep_going});
    constexpr double patience_seconds = 10;
    detail::Pacer pacer(patience_seconds, static_cast<double>(stepper.cells_a_thread()));
    while (stepper.generation() < end && !(search && search->cycle())) {
        if (!keep_going()) return std::nullopt;
        pacer.run_slice(end - stepper.generation(), [&](std::uint64_t slice) {
            search ? search->advance(slice) : stepper.advance(slice);
        });
    }
    if (search && !search->conclude()) return std::nullopt;
    return SweepResult{stepper.generation(), detail::measure(detail::grid_of(stepper.board()), threads),
                       search ? search->cycle() : std::nullopt};
}

}  // namespace

std::uint64_t batch_size(const SweepRequest& request, Size size) {
    // Enough rows, with margins, to fill the widest kernel's strips.
    constexpr std::int64_t rows = 8192;
    return stepped_together(request, size) ? std::max<std::int64_t>(1, rows / (size.height * 5 / 4 + 16)) : 1;
}

void run_batch(const SweepRequest& request, SweepBatch& batch, int threads, detail::Worker& worker) {
    const SweepRun first = request.plan[batch.first];
    std::vector<Board> boards;
    boards.reserve(batch.count);
    for (std::uint64_t i = 0; i < batch.count; ++i)
        boards.push_back(soup_of(request, request.plan[batch.first + i], threads));
    std::uint64_t generation = 0;
    if (stepped_together(request, first.size)) {
        generation = std::min(request.generations.value_or(0), generations_together);
        detail::advance_together(boards, first.rule, detail::find_kernel(request.options.kernel), generation,
                                 worker);
    }
    for (std::uint64_t i = 0; i < batch.count; ++i) {
        const SweepRun run = request.plan[batch.first + i];
        const std::optional<SweepResult> result =
            finish(request, run, std::move(boards[i]), generation, threads);
        if (!result) return;
        batch.results.push_back(*result);
        (batch.rows += format_row(request, run, *result)) += '\n';
    }
}

}  // namespace life_hpc::cli
