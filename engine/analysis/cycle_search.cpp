#include "engine/analysis/cycle_search.hpp"

#include <algorithm>
#include <numeric>

#include "engine/algorithms/pacer.hpp"
#include "life_hpc/error.hpp"

namespace life_hpc::detail {
namespace {

/// The state's first values; the landmarks' digests follow. Checkpoints hold it, so the order is fixed.
enum StateField { first_field, stride_field, last_miss_field, settled_at_field, period_field, field_count };

}  // namespace

CycleSearch::CycleSearch(Stepper& stepper, Hooks hooks, std::size_t most_landmarks)
    : stepper_(stepper),
      hooks_(std::move(hooks)),
      most_landmarks_(most_landmarks),
      first_(stepper.generation()),
      last_miss_(first_) {
    note_landmark();
}

CycleSearch::CycleSearch(Stepper& stepper, Hooks hooks, const std::vector<std::uint64_t>& state)
    : stepper_(stepper), hooks_(std::move(hooks)) {
    if (state.size() < field_count || state[stride_field] == 0)
        throw InputError("the saved search for a repeat is damaged");
    first_ = state[first_field];
    stride_ = state[stride_field];
    last_miss_ = state[last_miss_field];
    if (state[period_field] != 0) cycle_ = Cycle{state[settled_at_field], state[period_field]};
    digests_.assign(state.begin() + field_count, state.end());
    if (cycle_) return;
    index_landmarks();
    anchor_ = stepper.board();
    anchor_generation_ = stepper.generation();
}

std::vector<std::uint64_t> CycleSearch::state() const {
    std::vector<std::uint64_t> state{first_, stride_, last_miss_, cycle_ ? cycle_->settled_at : 0,
                                     cycle_ ? cycle_->period : 0};
    if (!cycle_) state.insert(state.end(), digests_.begin(), digests_.end());
    return state;
}

void CycleSearch::advance(std::uint64_t generations, SampleLog* log) {
    while (generations > 0 && !cycle_) {
        const std::uint64_t to_landmark = generation_of(digests_.size()) - stepper_.generation();
        stepper_.advance(std::min(generations, to_landmark), log);
        if (generations < to_landmark) return;
        generations -= to_landmark;
        if ((note_landmark() || probe_is_due()) && !conclude()) return;
    }
}

bool CycleSearch::conclude() {
    if (cycle_) return true;
    try {
        for (const std::uint64_t period : probe()) {
            if (locate(period)) return true;
        }
    } catch (const Interrupted&) {
        return false;
    }
    last_miss_ = anchor_generation_ = stepper_.generation();
    anchor_.reset();  // first, to hold one board fewer
    anchor_ = stepper_.board();
    work_at_last_probe_ = stepper_.work();
    return true;
}

/// Returns whether an earlier landmark has the same digest.
bool CycleSearch::note_landmark() {
    const std::uint64_t digest = stepper_.digest();
    const bool seen = landmarks_.contains(digest);
    landmarks_.emplace(digest, digests_.size());
    digests_.push_back(digest);
    if (digests_.size() > most_landmarks_) {
        for (std::size_t i = 0; 2 * i < digests_.size(); ++i) digests_[i] = digests_[2 * i];
        digests_.resize((digests_.size() + 1) / 2);
        stride_ *= 2;
        index_landmarks();
    }
    return seen;
}

void CycleSearch::index_landmarks() {
    landmarks_.clear();
    for (std::size_t i = 0; i < digests_.size(); ++i) landmarks_.emplace(digests_[i], i);
}

/// Often enough that the run overshoots its repeat by little, seldom enough that probes cost little.
bool CycleSearch::probe_is_due() const {
    const double work = stepper_.work() - work_at_last_probe_;
    const double tiles = static_cast<double>(grid_of(stepper_.board()).sectors().size());
    const double step_cost = cost_of(tile_side, tile_side, 1) * static_cast<double>(stride_);
    // The cheap tests come first: counting the tiles takes a walk over the board.
    return work > stepper_.work() / 16 && work > 8 * tiles * step_cost &&
           work > 8 * static_cast<double>(grid_of(stepper_.board()).tile_count()) * step_cost;
}

/// The periods that the digests suggest, shortest first. The true one is among them if there has been a
/// repeat.
std::vector<std::uint64_t> CycleSearch::probe() {
    Stepper copy = stepper_.twin(stepper_.board());
    const std::uint64_t start = copy.digest();
    std::vector<std::uint64_t> periods;
    for (std::uint64_t ahead = 0; ahead <= stride_; ++ahead) {
        if (!hooks_.keep_going()) throw Interrupted();
        if (ahead > 0) copy.advance(1);
        const std::uint64_t generation = stepper_.generation() + ahead;
        if (ahead > 0 && copy.digest() == start && copy.board() == stepper_.board()) return {ahead};
        for (auto [match, end] = landmarks_.equal_range(copy.digest()); match != end; ++match) {
            const std::uint64_t period = generation - generation_of(match->second);
            if (period > stride_) periods.push_back(period);
        }
    }
    std::sort(periods.begin(), periods.end());
    return periods;
}

/// The latest generation known to be no later than the start of a cycle of this period.
std::uint64_t CycleSearch::last_known_outside(std::uint64_t period) const {
    const std::uint64_t known = last_miss_ - std::min(period, last_miss_ - first_);
    const std::uint64_t apart = period / std::gcd(period, stride_);  // landmarks that the cycle makes equal
    for (std::size_t later = digests_.size(); later-- > apart;) {
        if (digests_[later] != digests_[later - apart]) return std::max(known, generation_of(later - apart));
    }
    return known;
}

/// Finds where the cycle begins, on the cells. False if it has not come round by now.
bool CycleSearch::locate(std::uint64_t period) {
    const std::uint64_t now = stepper_.generation();
    std::uint64_t low = last_known_outside(period);
    if (period > now - low) return false;
    Board early = anchor_ && anchor_generation_ <= low ? advanced(*anchor_, low - anchor_generation_)
                                                       : advanced(hooks_.first_board(), low - first_);
    Board late = advanced(early, period);
    if (!(early == late)) {
        // The two differ at `low`. Unless they are equal before `high`, the repeat is still to come.
        std::uint64_t high = now - period + 1;
        while (high - low > 1) {
            const std::uint64_t step = (high - low) / 2;
            Board next_early = advanced(early, step);
            Board next_late = advanced(late, step);
            if (next_early == next_late) {
                high = low + step;
            } else {
                low += step;
                early = std::move(next_early);
                late = std::move(next_late);
            }
        }
        if (++low > now - period) return false;
        late = advanced(std::move(late), 1);
    }
    cycle_ = Cycle{low, period};
    anchor_.reset();
    stepper_.replace_board(std::move(late), low + period);
    return true;
}

Board CycleSearch::advanced(Board board, std::uint64_t generations) const {
    constexpr double patience_seconds = 0.7;
    Stepper copy = stepper_.twin(std::move(board));
    Pacer pacer(patience_seconds, static_cast<double>(copy.cells_a_thread()));
    while (copy.generation() < generations) {
        if (!hooks_.keep_going()) throw Interrupted();
        pacer.run_slice(generations - copy.generation(), [&](std::uint64_t slice) { copy.advance(slice); });
    }
    return copy.replace_board(Board(1, 1), 0);
}

}  // namespace life_hpc::detail
