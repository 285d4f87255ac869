#include "engine/analysis/cycle_search.hpp"

#include <algorithm>
#include <numeric>

#include "engine/backends/pacer.hpp"
#include "engine/base/format.hpp"
#include "engine/base/tuning.hpp"

namespace life_hpc::detail {
namespace {

/// The state's first values; the landmarks' digests follow. Checkpoints hold it, so the order is fixed.
enum StateField { first_field, stride_field, last_miss_field, settled_at_field, period_field, field_count };

}  // namespace

void check_can_settle(const Model& model) {
    const Randomness& randomness = model.randomness;
    if (model.strobes())
        refuse("`until_stable` cannot go with {} on {}, whose background strobes", model.rule.to_string(),
               model.topology.in_words());
    if (randomness.noise != 0 || !randomness.chance.empty())
        refuse("`until_stable` cannot go with {}, under which a board that repeats may still change",
               setting_of(randomness));
}

CycleSearch::CycleSearch(Universe& universe, FirstBoard first_board, std::size_t most_landmarks)
    : universe_(universe),
      first_board_(std::move(first_board)),
      most_landmarks_(most_landmarks),
      first_(universe.generation()),
      stride_(universe.workload().usual_stride),
      last_miss_(first_) {
    if (!waits_for_freezing()) note_landmark();
}

CycleSearch::CycleSearch(Universe& universe, FirstBoard first_board, const std::vector<std::uint64_t>& state)
    : universe_(universe), first_board_(std::move(first_board)) {
    if (state.size() < field_count || state[stride_field] == 0)
        throw InputError("the saved search for a repeat is damaged");
    first_ = state[first_field];
    stride_ = state[stride_field];
    last_miss_ = state[last_miss_field];
    if (state[period_field] != 0) cycle_ = Cycle{state[settled_at_field], state[period_field]};
    digests_.assign(state.begin() + field_count, state.end());
    if (cycle_ || waits_for_freezing()) return;
    index_landmarks();
    anchor_ = universe.board();
    anchor_generation_ = universe.generation();
}

std::vector<std::uint64_t> CycleSearch::state() const {
    std::vector<std::uint64_t> state{first_, stride_, last_miss_, cycle_ ? cycle_->settled_at : 0,
                                     cycle_ ? cycle_->period : 0};
    if (!cycle_) state.insert(state.end(), digests_.begin(), digests_.end());
    return state;
}

void CycleSearch::advance(std::uint64_t generations, SampleLog* log, const Cancelled& cancelled) {
    if (waits_for_freezing()) {
        if (!cycle_ && universe_.advance_until_frozen(generations, log))
            cycle_ = Cycle{universe_.generation() - 1, 1};
        return;
    }
    while (generations > 0 && !cycle_) {
        const std::uint64_t to_landmark = generation_of(digests_.size()) - universe_.generation();
        universe_.advance(std::min(generations, to_landmark), log);
        if (generations < to_landmark) return;
        generations -= to_landmark;
        if ((note_landmark() || probe_is_due()) && !conclude(cancelled)) return;
    }
}

bool CycleSearch::conclude(const Cancelled& cancelled) {
    if (cycle_ || waits_for_freezing()) return true;
    try {
        for (const std::uint64_t period : probe(cancelled)) {
            if (locate(period, cancelled)) return true;
        }
    } catch (const Interrupted&) {
        return false;
    }
    last_miss_ = anchor_generation_ = universe_.generation();
    anchor_.reset();  // first, to hold one board fewer
    anchor_ = universe_.board();
    work_at_last_probe_ = universe_.status().work;
    return true;
}

/// Returns whether an earlier landmark has the same digest.
bool CycleSearch::note_landmark() {
    const std::uint64_t digest = universe_.running_digest();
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
bool CycleSearch::probe_is_due() {
    const double work = universe_.status().work;
    if (work <= work_at_last_look_ * (1 + tuning::work_growth_between_probes)) return false;
    work_at_last_look_ = work;  // the workload takes a walk over the board
    const double probe_cost =
        universe_.workload().cells * tuning::single_step_cost * static_cast<double>(stride_);
    return work - work_at_last_probe_ > tuning::probes_worth_of_work * probe_cost;
}

/// The periods that the digests suggest, shortest first. The true one is among them if there has been a
/// repeat.
std::vector<std::uint64_t> CycleSearch::probe(const Cancelled& cancelled) {
    Universe copy = universe_.twin(universe_.board());
    const std::uint64_t start = copy.running_digest();
    std::vector<std::uint64_t> periods;
    for (std::uint64_t ahead = 0; ahead <= stride_; ++ahead) {
        if (cancelled()) throw Interrupted();
        if (ahead > 0) copy.advance(1);
        const std::uint64_t generation = universe_.generation() + ahead;
        if (ahead > 0 && copy.running_digest() == start && copy.board() == universe_.board()) return {ahead};
        for (auto [match, end] = landmarks_.equal_range(copy.running_digest()); match != end; ++match) {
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
bool CycleSearch::locate(std::uint64_t period, const Cancelled& cancelled) {
    const auto after = [&](Board board, std::uint64_t generations) {
        return advanced(std::move(board), generations, cancelled);
    };
    const std::uint64_t now = universe_.generation();
    std::uint64_t low = last_known_outside(period);
    if (period > now - low) return false;
    Board early = board_at(low, cancelled);
    Board late = after(early, period);
    if (!(early == late)) {
        // The two differ at `low`. Unless they are equal before `high`, the repeat is still to come.
        std::uint64_t high = now - period + 1;
        while (high - low > 1) {
            const std::uint64_t step = (high - low) / 2;
            Board next_early = after(early, step);
            Board next_late = after(late, step);
            if (next_early == next_late) {
                high = low + step;
            } else {
                low += step;
                early = std::move(next_early);
                late = std::move(next_late);
            }
        }
        if (++low > now - period) return false;
        late = after(std::move(late), 1);
    }
    // The last generation's turnover takes the two before it.
    const std::uint64_t run_up =
        universe_.recent().births ? std::min<std::uint64_t>(2, low + period - first_) : 0;
    if (run_up > 0) late = board_at(low + period - run_up, cancelled);
    cycle_ = Cycle{low, period};
    anchor_.reset();
    universe_.restart(std::move(late), low + period - run_up);
    SampleLog unused{.sampling = {}, .counts_turnover = true};
    if (run_up > 0) universe_.advance(run_up, &unused);
    return true;
}

Board CycleSearch::board_at(std::uint64_t generation, const Cancelled& cancelled) const {
    return anchor_ && anchor_generation_ <= generation
               ? advanced(*anchor_, generation - anchor_generation_, cancelled)
               : advanced(first_board_(), generation - first_, cancelled);
}

Board CycleSearch::advanced(Board board, std::uint64_t generations, const Cancelled& cancelled) const {
    Universe copy = universe_.twin(std::move(board));
    advance_promptly(copy, generations, [&] {
        if (cancelled()) throw Interrupted();
    });
    return copy.take_board();
}

}  // namespace life_hpc::detail
