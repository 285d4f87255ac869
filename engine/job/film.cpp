#include "engine/job/film.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "engine/base/format.hpp"
#include "engine/base/tuning.hpp"
#include "engine/io/pictures/animation_file.hpp"
#include "engine/io/pictures/shading.hpp"
#include "engine/job/motion.hpp"
#include "engine/run/file_names.hpp"
#include "engine/run/run_state.hpp"

namespace life_hpc {
namespace detail {
namespace {

/// Whether a ship meets no wall and no mirror.
bool lets_ships_fly(const Topology& topology) {
    return !topology.is_twisted() && topology.gluing().sides != Edges::dead &&
           topology.gluing().ends != Edges::dead;
}

bool carries_ship_round(const Topology& topology, const Motion& motion) {
    return motion.shift != Point{} && lets_ships_fly(topology) && !topology.is_plane();
}

/// The frame's part of the plane that the board's copies cover, so that a ship is whole as it crosses an
/// edge.
Raster render_unrolled(const Board& board, Framing framing, int threads) {
    Board plane = Board::open_plane();
    plane.set_states(board.states());
    const Point corner = topology_of(plane).zero();
    const Point shift{corner.x - framing.cells.x, corner.y - framing.cells.y};
    topology_of(board).for_each_image(framing.cells, [&](const Rect&, const Isometry& copy) {
        tiles_of(plane).paste({copy.shift.x + shift.x, copy.shift.y + shift.y}, tiles_of(board));
    });
    framing.cells = moved(framing.cells, shift);
    return render(plane, framing, threads);
}

std::uint64_t style_of(const Animation& animation) {
    const View& view = animation.view;
    const int delay = Film::centiseconds_a_frame(animation.fps);
    if (delay == Film::centiseconds_a_frame({}) && !view.grid && !view.follow && view.colours.empty())
        return 0;
    return fingerprint_of(std::as_bytes(std::span(view.colours)),
                          4 * delay + 2 * int{view.grid} + int{view.follow});
}

}  // namespace

void Film::check(const std::string& path, const Animation& animation) {
    if (!has_extension(path, ".gif")) refuse("cannot write {}: an animation's name must end in .gif", path);
    // Browsers slow a faster one down to 10.
    if (const double fps = animation.fps.value_or(1); !(fps >= 0.01 && fps <= 50))
        refuse("`fps` must be from 0.01 to 50 for a GIF, not {}", fps);
}

int Film::centiseconds_a_frame(const std::optional<double>& fps) {
    return static_cast<int>(std::lround(100 / fps.value_or(12.5)));
}

Film::Film(const Plan& plan, const Simulation& simulation)
    : Film(plan, {.first = simulation.generation(), .motion = find_motion(simulation)}, 0) {
    View& view = plan_.animation.view;
    // Only so does a ship come round there.
    view.follow |= plan.wants_one_loop && state_.motion.shift != Point{} && !view.cells &&
                   topology_of(simulation.board()).endless();
    choose_settings(simulation.board());
    state_.every = std::max<std::uint64_t>(state_.first_every, 1);
}

std::optional<Film> Film::resumed(const Plan& plan, const Board& board, const State& state,
                                  std::uint64_t frames, bool is_over) {
    Film film(plan, state, frames);
    film.choose_settings(board);
    const State asked = std::exchange(film.state_, state);
    const bool keeps_pace = is_over || (asked.first_every == state.first_every && asked.shown == state.shown);
    if (keeps_pace && asked.image_size == state.image_size && asked.view == state.view &&
        asked.style == state.style)
        return film;
    return std::nullopt;
}

void Film::choose_settings(const Board& board) {
    constexpr std::uint64_t most_frames = 500;
    const Animation& animation = plan_.animation;
    const std::uint64_t generations = animation.generations.value_or(0);
    // Where the run's length is not known, it speeds up.
    const std::uint64_t pace = plan_.until_stable || plan_.watched
                                   ? 0
                                   : (std::max<std::uint64_t>(generations, 1) - 1) / most_frames + 1;
    // A wider pace would skip phases or show only one, and a search for a repeat runs past it.
    const std::uint64_t period = loop(board);
    const bool shows_one_loop =
        period != 0 && (plan_.until_stable ? !animation.every || state_.motion.shift == Point{}
                                           : !animation.every && pace > 1 &&
                                                 (plan_.origin + generations - state_.first) % period == 0);
    state_.first_every = animation.every.value_or(shows_one_loop ? 1 : pace);
    state_.shown = shows_one_loop ? period : 0;
    state_.image_size = animation.view.image_size;
    state_.view = animation.view.cells.value_or(Rect{});
    state_.style = style_of(animation);
}

std::uint64_t Film::loop(const Board& board) const {
    const auto& [period, shift, envelope] = state_.motion;
    const Topology& topology = topology_of(board);
    if (shift == Point{} || (plan_.animation.view.follow && lets_ships_fly(topology))) return period;
    if (!topology.is_torus()) return 0;
    const auto [width, height] = topology.size();
    const auto trips = static_cast<std::uint64_t>(
        std::lcm(width / std::gcd(width, shift.x), height / std::gcd(height, shift.y)));
    return trips <= longest_loop / period ? trips * period : 0;
}

std::uint64_t Film::even_loop(const Board& board) const {
    const std::uint64_t period = loop(board);
    const std::uint64_t every = plan_.animation.every.value_or(1);
    return period != 0 && every <= INT64_MAX / period ? std::lcm(period, every) : 0;
}

void Film::check_first_frame(const Board& board) const {
    const Framing framing = Film(*this).frame(board, state_.first);
    check_room_for_grid(framing, plan_.animation.view);
    check_memory_for(board, framing);
}

std::uint64_t Film::next_due() const {
    const std::uint64_t next = Sampling{.every = state_.every, .first = plan_.origin}.next_after(state_.last);
    return state_.shown != 0 && next - state_.first >= state_.shown ? UINT64_MAX : next;
}

bool Film::is_due(std::uint64_t generation, bool is_last) const {
    if (frames_ == 0) return true;
    if (state_.shown != 0 && generation - state_.first >= state_.shown) return false;
    return is_last ? generation != state_.last : generation >= next_due();
}

Framing Film::frame(const Board& board, std::uint64_t generation) {
    const View& view = plan_.animation.view;
    const Topology& topology = topology_of(board);
    const Motion& motion = state_.motion;
    const Rect live_box = box_to_frame(board, view);
    const bool shows_oscillator = motion.shift == Point{} && topology.endless() && !view.cells;
    if (motion.period != 0 && (view.follow || shows_oscillator)) {
        const Framing framing = frame_motion(motion, generation - state_.first, view);
        if (lets_ships_fly(topology) || contains(framing.cells, live_box)) return framing;
        state_.motion = {};  // the ship has met an edge
    }
    std::optional<Rect> window = state_.window.width != 0 ? std::optional(state_.window) : std::nullopt;
    const Framing framing = frame_moving_picture(board, live_box, view, window);
    state_.window = window.value_or(Rect{});
    return framing;
}

std::optional<Raster> Film::shoot(const Simulation& simulation, bool is_last) {
    constexpr int frames_at_one_speed = 100;
    const Board& board = simulation.board();
    const bool follows = plan_.animation.view.follow;
    const Framing framing = frame(board, simulation.generation());
    Raster picture = follows && carries_ship_round(topology_of(board), state_.motion)
                         ? render_unrolled(board, framing, simulation.threads())
                         : render(board, framing, simulation.threads());
    if (frames_ == 0 || is_last) {
        // A ship that is not followed has moved on, even if the view has jumped to the same picture.
        const std::uint64_t place = follows ? 0 : fingerprint_of(std::as_bytes(std::span(&framing.cells, 1)));
        Communicator& ranks = ranks_of(board);
        const std::uint64_t hash = ranks.maximum(
            ranks.leads() ? fingerprint_of(std::as_bytes(std::span(picture.pixels)), place) : 0);
        if (frames_ == 0) state_.first_picture = hash;
        if (frames_ != 0 && hash == state_.first_picture) return std::nullopt;
    }
    state_.last = simulation.generation();
    if (++frames_ % frames_at_one_speed == 0 && state_.first_every == 0)
        state_.every += std::min(state_.every, UINT64_MAX - state_.every);
    return picture;
}

void shoot_run(Film& film, Simulation& simulation, std::uint64_t goal,
               const std::function<void(const Raster&)>& add, const std::function<bool()>& cancelled) {
    const auto shoot = [&](const Simulation&) {
        const bool is_last = simulation.generation() == goal;
        if (!film.is_due(simulation.generation(), is_last)) return;
        if (const std::optional<Raster> frame = film.shoot(simulation, is_last)) add(*frame);
    };
    const RunHooks hooks{.progress = shoot,
                         .cancelled = cancelled,
                         .next_stop = [&](std::uint64_t) { return film.next_due(); },
                         .patience = tuning::prompt_patience};
    if (simulation.run({goal}, hooks).cancelled) throw CancelledError("the animation was not finished");
    shoot(simulation);
}

}  // namespace detail

void animate(const std::filesystem::path& path, Simulation& simulation, const Animation& animation,
             const std::function<bool()>& cancelled) {
    using namespace detail;
    Film::check(path, animation);
    check_view(animation.view);
    if (animation.every == 0U) refuse("`every` must be at least 1");
    const std::uint64_t first = simulation.generation();
    if (animation.generations > UINT64_MAX - first)
        refuse("`gens` would take generation {} past 2^64", first);
    Film film({.animation = animation, .origin = first, .wants_one_loop = !animation.generations},
              simulation);
    film.check_first_frame(simulation.board());
    const std::uint64_t generations = animation.generations.value_or(film.even_loop(simulation.board()));
    if (generations == 0 && !animation.generations)
        refuse("`gens` is needed, since no loop was found to show");
    check_replaceable(path);
    GifWriter gif(path, palette(simulation.rule().states(), animation.view),
                  Film::centiseconds_a_frame(animation.fps));
    std::optional<Simulation> copy = animation.generations ? std::nullopt : std::optional(simulation.copy());
    shoot_run(
        film, copy ? *copy : simulation, first + generations,
        [&](const Raster& frame) { gif.add_frame(frame); }, cancelled);
    gif.finish();
}

}  // namespace life_hpc
