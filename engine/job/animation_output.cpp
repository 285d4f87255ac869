#include <bit>
#include <utility>

#include "engine/io/pictures/animation_file.hpp"
#include "engine/io/pictures/shading.hpp"
#include "engine/job/film.hpp"
#include "engine/job/output.hpp"

namespace life_hpc::detail {
namespace {

/// What a checkpoint keeps of an animation. The film's newer words come last, and are 0 where it lacks them.
struct AnimationState {
    Film::State film{};
    AnimationFile::Prefix frames{};

    using Words = std::array<std::uint64_t, 26>;
    static constexpr std::size_t older_words = 12;
    static constexpr std::size_t prefix_words = 3;

    static AnimationState from(const std::vector<std::uint64_t>& saved) {
        Words words{};
        if (saved.size() == words.size() || saved.size() == older_words + prefix_words)
            std::ranges::copy(saved, words.begin());
        std::rotate(words.begin() + older_words, words.begin() + older_words + prefix_words, words.end());
        return std::bit_cast<AnimationState>(words);
    }
    std::vector<std::uint64_t> saved() const {
        auto words = std::bit_cast<Words>(*this);
        std::rotate(words.begin() + older_words, words.end() - prefix_words, words.end());
        return {words.begin(), words.end()};
    }
};

class AnimationOutput final : public Output {
public:
    explicit AnimationOutput(JobState& job)
        : Output(job, {"animate", *job.plan.animation, NamedFile::Beside::partial}) {}

    bool binds_checkpoint() const override { return false; }
    void claim() override { Film::check(file.path, animation()); }
    void check_board() const override {
        std::optional<Rect> window;
        const View& view = job_.plan.view;
        check_memory_for(job_.board(),
                         frame_moving_picture(job_.board(), box_to_frame(job_.board(), view), view, window));
    }

    void open() override {
        saved_ = AnimationState::from(job_.saved["animate"]);
        // After a failure there is no pace.
        if (job_.resumed && saved_.film.every != 0)
            film_ =
                Film::resumed(film_plan(), job_.board(), saved_.film, saved_.frames.frames, job_.was_over);
        const bool may_go_on = film_.has_value();
        if (!may_go_on) film_.emplace(film_plan(), *job_.simulation).check_first_frame(job_.board());
        bool goes_on = false;
        on_leader([&] {
            if (is_stream(file.path)) return;
            GrowingFile& growing =
                gif_.emplace(file.path, colours(), Film::centiseconds_a_frame(job_.plan.fps)).file();
            goes_on = may_go_on && gif_->resume(saved_.frames);
            if (!goes_on && !job_.overwrites() &&
                !AnimationFile::begins_with(growing.partial(), saved_.frames))
                growing.require_unneeded("run");
        });
        goes_on_ = job_.ranks.maximum(goes_on) != 0;
        if (may_go_on && !goes_on_) film_.emplace(film_plan(), *job_.simulation);
    }
    void begin() override {
        if (goes_on_) return;
        is_finished = job_.was_over && job_.finds(file.path);
        if (!is_finished) on_leader([&] { start(); });
        if (film_plan().wants_one_loop && film_->even_loop(job_.board()) == 0)
            job_.warn(compose("{} gets one frame, since no loop was found to show: give `gens`", file.path));
    }

    std::uint64_t next_due() const override {
        // A frame that is still due has failed, and so will the rest.
        return is_finished || film_->next_due() <= job_.generation() ? UINT64_MAX : film_->next_due();
    }
    void record() override {
        // A last frame that repeats the first is left out, but stays due for a run that is resumed to go
        // further.
        if (!is_finished && film_->is_due(job_.generation(), false))
            add_frame(job_.generation() == job_.goal.generation);
    }
    std::vector<std::uint64_t> state() override {
        if (!gif_) return {};
        AnimationState state{film_->state(), gif_->synced()};
        if (!failure.empty()) state.film.every = 0;
        return state.saved();
    }
    void note_saved() override {
        if (gif_) gif_->file().note_saved();
    }

    void finish() override {
        if (film_plan().wants_one_loop && film_->even_loop(job_.board()) != 0 &&
            !std::exchange(has_looped_, true))
            add_loop();
        end_as(file.path);
    }
    std::filesystem::path keep() override {
        if (job_.ranks.maximum(gif_.has_value()) == 0) return {};
        std::filesystem::path name = partial_name(file.path, job_.generation());
        end_as(name);
        return name;
    }

private:
    Animation animation() const {
        const JobPlan& plan = job_.plan;
        return {plan.generations, plan.animate_every, plan.fps, plan.view};
    }
    Film::Plan film_plan() const {
        const JobPlan& plan = job_.plan;
        return {animation(), job_.run().origin.generation, plan.until_stable, plan.watched,
                !plan.generations && !plan.until_stable && !plan.watched && !plan.checkpoint};
    }
    std::vector<Colour> colours() const { return palette(job_.board().states(), job_.plan.view); }

    void start() {
        if (!gif_)
            return void(stream_.emplace(file.path, colours(), Film::centiseconds_a_frame(job_.plan.fps)));
        if (!job_.resumed) return gif_->file().start_unsaved();
        const std::filesystem::path name = partial_name(file.path, job_.generation());
        const bool had_frames = gif_->set_aside(saved_.frames, name);
        job_.warn(fmt::format(
            "{} begins at generation {}, since the checkpoint has no such animation to go on with{}",
            file.path, job_.generation(), had_frames ? "; the earlier frames are in " + name.string() : ""));
    }

    void write(const Raster& frame) { gif_ ? gif_->add_frame(frame) : stream_->add_frame(frame); }

    void add_frame(bool is_last) {
        std::optional<Raster> frame;
        leader_.together([&] { frame = film_->shoot(*job_.simulation, is_last); });
        leader_.conclude([&] { frame ? write(*frame) : void(); });
    }

    /// Of a copy, so that the job's other files are of the board that it was given.
    void add_loop() {
        const std::uint64_t loop = film_->even_loop(job_.board());
        leader_.together([&] {
            Simulation copy = job_.simulation->copy();
            shoot_run(
                *film_, copy, job_.generation() + loop,
                [&](const Raster& frame) { leader_.attempt([&] { write(frame); }); }, job_.cancelled);
        });
    }

    /// The last board gets a frame, unless it is lost.
    void end_as(const std::filesystem::path& name) {
        if (!job_.run().universe.is_lost() && !has_looped_ && film_->is_due(job_.generation(), true))
            add_frame(true);
        publish([&] { gif_ ? gif_->finish(name) : stream_->finish(); });
    }

    AnimationState saved_;
    std::optional<Film> film_;
    bool goes_on_ = false;
    bool has_looped_ = false;
    // On the leader, one of these.
    std::optional<AnimationFile> gif_;
    std::optional<GifWriter> stream_;
};

}  // namespace

void add_animation(JobState& job) {
    const JobPlan& plan = job.plan;
    if (plan.animate_every == 0U) refuse("`animate_every` must be at least 1");
    job.require("animate_every", plan.animate_every.has_value(), plan.animation || plan.watched,
                compose("`animate`"));
    job.require("fps", plan.fps.has_value(), plan.animation || plan.watched, compose("`animate` or `watch`"));
    if (plan.animation) job.outputs.push_back(std::make_unique<AnimationOutput>(job));
}

}  // namespace life_hpc::detail
