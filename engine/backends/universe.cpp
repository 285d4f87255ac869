#include "engine/backends/universe.hpp"

#include <utility>

#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/board/band.hpp"
#include "engine/board/cells.hpp"

namespace life_hpc::detail {

Universe::Universe(Board board, std::uint64_t generation, Setup setup, AlgorithmMaker make)
    : board_(std::move(board)), generation_(generation), setup_(std::move(setup)), make_(std::move(make)) {
    setup_.threads_are_default |= setup_.options.threads == 0;
    setup_.options.threads = resolve_threads(setup_.options.threads);
    setup_.processes = ranks().size();
    BoardAccess::map(board_).set_states(setup_.model.rule.states());
    algorithm_ = make_(BoardAccess::map(board_), setup_);
    outdate();
}

void Universe::restart(Board board, std::uint64_t generation) {
    const Status before = status();
    setup_.reached_edge = before.reached_edge;
    earlier_ = before;
    board.set_states(setup_.model.rule.states());
    algorithm_ = make_(BoardAccess::map(board), setup_);
    board_ = std::move(board);
    generation_ = generation;
    outdate();
}

Board Universe::take_board() {
    BoardAccess::map(board_).current();
    lost_ = true;
    return std::move(board_);
}

Algorithm& Universe::algorithm() const {
    if (lost_) throw Error("the board was lost when an earlier step failed");
    return *algorithm_;
}

void Universe::outdate() {
    BoardAccess::map(board_).outdate([this] { algorithm().update_map(); });
    totals_.reset();
    recent_ = {};
    tree_digest_.reset();
}

template <class Change>
void Universe::change(const Change& change) {
    Algorithm& changing = algorithm();
    outdate();
    lost_ = true;
    try {
        change(changing);
    } catch (const InputError&) {
        lost_ = false;
        throw;
    } catch (const NotReady&) {
        lost_ = false;
        throw;
    } catch (const MemoryRanShort&) {
        lost_ = false;
        throw;
    } catch (const std::bad_alloc&) {
        throw OutOfMemoryError(fmt::format("out of memory at generation {}", generation_));
    }
    lost_ = false;
}

template <class Step>
void Universe::step(std::uint64_t generations, SampleLog* log, const Step& step) {
    if (log) log->sampling.next_after(generation_);  // refuses a bad sampling while the board is whole
    if (generations > UINT64_MAX - generation_)
        refuse("cannot advance {} generations from generation {}: the count would pass 2^64", generations,
               generation_);
    if (!has_advanced_ && setup_.options.threads > 1 && generations > 0) {
        // While the board is whole: in mid-pass the same failure would lose it.
        const double wanted =
            std::min<double>(setup_.options.threads, workload().cells / tuning::cells_a_likely_thread);
        check_threads_could_start(static_cast<int>(wanted));
        has_advanced_ = true;
    }
    const std::size_t earlier = log ? log->samples.size() : 0;
    const bool counts_turnover = log && log->counts_turnover;
    const std::uint64_t first = generation_;
    const std::uint64_t first_population = counts_turnover ? saturated(population()) : 0;
    const Recent recent = recent_;
    std::exception_ptr shortage;
    try {
        change(step);
    } catch (const MemoryRanShort&) {
        shortage = std::current_exception();
    }
    if (log && ranks().size() > 1) add_up_over_ranks(*log, earlier);
    if (counts_turnover || generation_ == first) recent_ = recent;
    if (counts_turnover) make_activity(*log, earlier, first_population);
    if (shortage) std::rethrow_exception(shortage);
}

void Universe::add_up_over_ranks(SampleLog& log, std::size_t first) {
    std::vector<std::uint64_t*> places;
    for (Sample& sample : std::span(log.samples).subspan(first)) places.push_back(&sample.population);
    for (Turnover& turnover : log.turnover)
        places.insert(places.end(), {&turnover.flips, &turnover.next_activity});
    std::vector<std::uint64_t> sums;
    for (const std::uint64_t* place : places) sums.push_back(*place);
    ranks().add_up(sums);
    for (std::size_t i = 0; i < sums.size(); ++i) *places[i] = sums[i];
}

/// Only a generation that comes after a gap gets wrong values on the way, and that is never a sample or the
/// last.
void Universe::make_activity(SampleLog& log, std::size_t first, std::uint64_t population) {
    std::size_t kept = first;
    for (std::size_t i = 0; i < log.turnover.size(); ++i) {
        const Sample sample = log.samples[first + i];
        const auto [flips, next_activity] = log.turnover[i];
        const std::uint64_t births =
            (flips + sample.population - std::exchange(population, sample.population)) / 2;
        recent_ = {births, flips - births, recent_.next_activity, next_activity, population};
        if (!log.sampling.includes(sample.generation)) continue;
        log.samples[kept++] = sample;
        log.activity.push_back(
            {sample.generation, population, recent_.births, recent_.deaths, recent_.activity});
    }
    log.samples.resize(kept);
    log.turnover.clear();
}

void Universe::advance(std::uint64_t generations, SampleLog* log) {
    if (log) log->end = generation_ + generations;
    step(generations, log,
         [&](Algorithm& algorithm) { algorithm.advance(generation_, generation_ + generations, log); });
}

void Universe::advance_slice(std::uint64_t suggested, std::uint64_t most, SampleLog* log) {
    if (log && log->counts_turnover) return advance(suggested, log);
    step(most, log, [&](Algorithm& algorithm) {
        algorithm.advance_slice(generation_, generation_ + suggested, generation_ + most, log);
    });
}

bool Universe::advance_until_frozen(std::uint64_t generations, SampleLog* log) {
    if (log) log->end = generation_ + generations;
    bool has_frozen = false;
    step(generations, log, [&](Algorithm& algorithm) {
        has_frozen = algorithm.advance_until_frozen(generation_, generation_ + generations, log);
    });
    return has_frozen;
}

void Universe::read(const Rect& cells, std::span<std::uint8_t> into, CellPacking packing) const {
    algorithm().read(locate_buffer(topology_of(board_), algorithm().tree(), cells, into.size(), packing),
                     into, packing);
}

void Universe::write(const Rect& cells, std::span<const std::uint8_t> from, CellPacking packing) {
    const Rect located = locate_buffer(topology_of(board_), algorithm().tree(), cells, from.size(), packing);
    if (!from.empty()) change([&](Algorithm& algorithm) { algorithm.write(located, from, packing); });
}

const Board& Universe::board() const {
    algorithm();
    return board_;
}

const Totals& Universe::totals() const {
    if (!totals_) totals_ = sum_over(ranks(), algorithm().totals());
    return *totals_;
}

Population Universe::population() const {
    const Quadtree* tree = algorithm().tree();
    if (recent_.population) return *recent_.population;
    return tree ? tree->population() : totals().population;
}

std::optional<std::uint64_t> Universe::digest() const {
    const Quadtree* tree = algorithm().tree();
    if (tree && !tree_digest_) tree_digest_.emplace(tree->digest());
    return tree ? *tree_digest_ : totals().digest;
}

Status Universe::status() const {
    Status status = algorithm_->status();
    if (!earlier_) return status;
    status.threads_used = std::max(status.threads_used, earlier_->threads_used);
    if (status.work == 0 || status.algorithm == earlier_->algorithm)
        status.algorithm = earlier_->algorithm;
    else
        status.algorithm = "tiles+hashlife";
    if (status.work == 0) status.awake_share = earlier_->awake_share;
    return status;
}

}  // namespace life_hpc::detail
