#include "engine/batch/soup_runner.hpp"

#include "engine/analysis/objects/limits.hpp"
#include "engine/analysis/soups/soup_end.hpp"

namespace life_hpc::detail {

SoupRunner::SoupRunner(const Setup& setup) : tools_(setup) {
    for (int patch = 0; patch < SoupArena::patches; ++patch)
        seats_.push_back({{arena_, patch, tools_.stepper, tools_.catalogue}});
}

void SoupRunner::run(std::uint64_t first, std::uint64_t count,
                     const std::function<Bitmap(std::uint64_t)>& soup_of, const Found& found) {
    for (std::uint64_t next = first;;) {
        bool is_busy = false;
        for (Seat& seat : seats_) {
            if (seat.soup && conclude(seat, found)) seat.soup.reset();
            if (!seat.soup && next - first < count) {
                StopScope::check();
                seat.soup = next;
                seat.stepper.start(soup_of(next++));
            }
            is_busy |= seat.soup.has_value();
        }
        if (!is_busy) return;
        std::uint16_t* end = arena_.list();
        for (Seat& seat : seats_) {
            if (seat.soup) seat.stepper.list_groups(end);
        }
        const kernels::GroupChange* change = arena_.step(end);
        for (Seat& seat : seats_) {
            if (seat.soup) seat.state = seat.stepper.take_changes(change);
        }
    }
}

bool SoupRunner::conclude(Seat& seat, const Found& of_any_soup) {
    using State = SoupStepper::State;
    SoupStepper& stepper = seat.stepper;
    const bool is_old = stepper.generation() >= limits::generations_in_soup_stepper;
    if (seat.state == State::active && !is_old) return false;
    const SoupFinds found = [&](const std::string& apgcode, std::uint64_t count) {
        of_any_soup(apgcode, count, *seat.soup);
    };
    const auto with_leavers = [&] {
        for (const SoupStepper::Leaver& leaver : stepper.leavers())
            count_objects(*leaver.periodic.verdict, found);
        return true;
    };
    if (seat.state == State::asleep && stepper.read_both_phases(now_, next_) &&
        calm_ash_.take_apart(now_, next_)) {
        for (const Verdict* verdict : calm_ash_.verdicts()) count_objects(*verdict, found);
        return with_leavers();
    }
    Board board = Board::open_plane();
    TileMap& map = tiles_of(board);
    if (seat.state == State::asleep) {
        stepper.copy_to(map, false);
        if (count_if_ash(map, tools_, found)) return with_leavers();
    }
    stepper.copy_to(map, true);
    if (seat.state == State::may_be_ash && !is_old) return count_if_ash(map, tools_, found);
    finish_on_tiles(std::move(board), stepper.generation(), tools_, found);
    return true;
}

}  // namespace life_hpc::detail
