#include "engine/backends/hashlife/crew.hpp"

#include <cmath>
#include <utility>

#include "engine/base/memory.hpp"
#include "engine/base/threads.hpp"

namespace life_hpc::detail {
namespace {

constexpr std::uint64_t futures_alone_in_a_step = 2048;
constexpr double seconds_of_a_trial = 0.015;
constexpr int least_patience = 2;
constexpr int most_patience = 32;
/// Of twice the threads.
constexpr double least_gain = 1.05;
/// With less, the threads hardly meet, and fewer need no trial.
constexpr double share_repeated_in_a_crowd = 0.1;

/// More than there are cores would only keep the others waiting at the end of each round. Under a ulimit,
/// their stacks must leave room for the squares, and for the threads that save the board.
int threads_with_room() {
    constexpr std::uint64_t room_a_thread = 128 << 20;
    const std::uint64_t count = count_cores(usable_cores());
    return static_cast<int>(
        std::max<std::uint64_t>(std::min(count, room_under_ulimits() / room_a_thread), 1));
}

}  // namespace

int Crew::size_for_round(int most) {
    most_ = most;
    if (is_alone()) return 1;
    if (startable_ == 0) startable_ = threads_with_room();
    most_ = std::min(most, startable_);
    const int size = std::min(takes_all_ ? most_ : size_on_trial_ != 0 ? size_on_trial_ : size_, most_);
    try {
        if (size > 1) check_threads_start(size, Runtime::tbb);
    } catch (const ResourceError&) {
        startable_ = size / 2;
        return size_for_round(most);
    }
    most_used_ = std::max(most_used_, size);
    return size;
}

std::uint64_t Crew::futures_to_verdict() const {
    return most_ > 1 && is_alone() ? futures_alone_ : UINT64_MAX / 2;
}

double Crew::seconds_to_verdict() const {
    return is_alone() ? INFINITY : seconds_of_a_trial * (size_on_trial_ != 0 ? 1 : patience_) - seconds_;
}

void Crew::note(const Tally& round, double seconds, bool has_ended_step) {
    if (!is_alone()) {
        stint_ += round;
        seconds_ += seconds;
        if (seconds_to_verdict() <= 0) {
            const Tally stint = std::exchange(stint_, {});
            const auto futures = static_cast<double>(stint.futures + 1);
            end_stint(futures / std::exchange(seconds_, 0), static_cast<double>(stint.repeated) / futures);
        }
    }
    futures_alone_ -= std::min(futures_alone_, round.futures);
    if (has_ended_step) futures_alone_ = std::max(futures_alone_, futures_alone_in_a_step);
}

void Crew::end_stint(double rate, double share_repeated) {
    size_ = std::min(size_, most_);
    const int tried = std::exchange(size_on_trial_, 0);
    if (tried != 0 && (tries_more_ ? rate > least_gain * usual_rate_ : least_gain * rate > usual_rate_)) {
        size_ = tried;
        patience_ = least_patience;
        return;
    }
    const bool may_shrink = size_ > 1 && share_repeated > share_repeated_in_a_crowd;
    if (tried != 0 || (size_ == most_ && !may_shrink)) {
        tries_more_ = !tries_more_;
        patience_ = std::min(2 * patience_, most_patience);
        return;
    }
    tries_more_ = size_ < most_ && (tries_more_ || !may_shrink);
    size_on_trial_ = tries_more_ ? std::min(2 * size_, most_) : (size_ + 1) / 2;
    usual_rate_ = rate;
}

}  // namespace life_hpc::detail
