#pragma once

#include "engine/io/pictures/framing.hpp"
#include "life_hpc/job.hpp"

namespace life_hpc::detail {

/// Which generations of a run get a frame, and what each shows, so that what repeats makes a seamless loop.
/// Under MPI all processes keep one.
class Film {
public:
    struct Plan {
        Animation animation;       ///< whose `generations` count from `origin`
        std::uint64_t origin = 0;  ///< the run's first generation
        bool until_stable = false;
        bool watched = false;
        /// The run stays where it is, so the frames are to be of one period of a copy.
        bool wants_one_loop = false;
    };

    /// What a checkpoint keeps, word for word. Older ones end with `window`.
    struct State {
        std::uint64_t first_every = 0;  ///< 0 if it speeds up
        std::uint64_t image_size = 0;
        Rect view{};  ///< empty if none is chosen
        std::uint64_t every = 0;
        std::uint64_t last = 0;  ///< the generation of the last frame
        Rect window{};           ///< empty if there is none
        std::uint64_t style =
            0;  ///< a hash of the rate, the grid, the colours and following; 0 if none is chosen
        std::uint64_t shown = 0;  ///< the generations after which the frames would only repeat; 0 to show all
        std::uint64_t first = 0;  ///< the generation of the first frame
        std::uint64_t first_picture = 0;  ///< its hash
        Motion motion{};
    };

    /// Throws InputError for settings that suit no run.
    static void check(const std::string& path, const Animation& animation);
    static int centiseconds_a_frame(const std::optional<double>& fps);

    /// From the present generation.
    Film(const Plan& plan, const Simulation& simulation);
    /// After so many frames. None unless the plan would have made the same; its pace may differ once the run
    /// is over.
    static std::optional<Film> resumed(const Plan& plan, const Board& board, const State& state,
                                       std::uint64_t frames, bool is_over);

    /// Throws InputError unless the first frame can be made as asked.
    void check_first_frame(const Board& board) const;
    const State& state() const { return state_; }
    /// The generations after which the frames come round; 0 if that is not known.
    std::uint64_t loop(const Board& board) const;
    /// As many of those as the frames divide evenly.
    std::uint64_t even_loop(const Board& board) const;
    std::uint64_t next_due() const;
    /// Whether this generation gets a frame, at the end of the run or before.
    bool is_due(std::uint64_t generation, bool is_last) const;
    /// The next frame; only the leader's has pixels. None for a last one that would repeat the first.
    std::optional<Raster> shoot(const Simulation& simulation, bool is_last);

private:
    Film(Plan plan, const State& state, std::uint64_t frames)
        : plan_(std::move(plan)), state_(state), frames_(frames) {}
    void choose_settings(const Board& board);
    Framing frame(const Board& board, std::uint64_t generation);

    Plan plan_;
    State state_;
    std::uint64_t frames_ = 0;
};

/// Advances to the goal, and gives `add` each frame that is due. Throws CancelledError.
void shoot_run(Film& film, Simulation& simulation, std::uint64_t goal,
               const std::function<void(const Raster&)>& add, const std::function<bool()>& cancelled);

}  // namespace life_hpc::detail
