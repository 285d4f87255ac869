#include <bit>

#include "engine/io/pictures/animation_file.hpp"
#include "engine/io/pictures/shading.hpp"
#include "engine/job/output.hpp"

namespace life_hpc::detail {
namespace {

/// What a checkpoint keeps of an animation, word for word.
struct AnimationState {
    struct Settings {
        std::uint64_t first_every = 0;  ///< 0 if it speeds up
        std::uint64_t image_size = 0;
        Rect view{};  ///< empty if none is chosen
    } settings{};
    std::uint64_t every = 0;
    std::uint64_t last = 0;  ///< the generation of the last frame
    Rect window{};           ///< empty if there is none
    AnimationFile::Prefix frames{};

    using Words = std::array<std::uint64_t, 15>;
    static AnimationState from(const std::vector<std::uint64_t>& saved) {
        Words words{};
        if (saved.size() == words.size()) std::ranges::copy(saved, words.begin());
        return std::bit_cast<AnimationState>(words);
    }
};

class AnimationOutput final : public Output {
public:
    explicit AnimationOutput(JobState& job)
        : Output(job, {"animate", *job.plan.animation, NamedFile::Beside::partial}) {}

    bool binds_checkpoint() const override { return false; }
    void claim() override {
        if (!has_extension(file.path, ".gif"))
            refuse("cannot write {}: an animation's name must end in .gif", file.path);
    }
    void check_board() const override {
        std::optional<Rect> window;
        check_memory_for(job_.board(), framing(window));
    }

    void open() override {
        saved_ = AnimationState::from(job_.saved["animate"]);
        bool goes_on = false;
        on_leader([&] {
            if (is_stream(file.path)) return;
            GrowingFile& growing =
                gif_.emplace(file.path, job_.board().states(), int{centiseconds_a_frame}).file();
            goes_on = job_.resumed && has_saved_settings() && gif_->resume(saved_.frames);
            if (!goes_on && !job_.overwrites() &&
                !AnimationFile::begins_with(growing.partial(), saved_.frames))
                growing.require_unneeded("run");
        });
        goes_on_ = job_.ranks.maximum(goes_on) != 0;
    }
    void begin() override {
        if (goes_on_) {
            settings_ = saved_.settings;
            due_ = job_.every(saved_.every);
            frames_ = saved_.frames.frames;
            last_ = saved_.last;
            if (saved_.window.width != 0) window_ = saved_.window;
            return;
        }
        due_ = job_.every(std::max<std::uint64_t>(settings_.first_every, 1));
        is_finished = job_.was_over && job_.finds(file.path);
        if (!is_finished) on_leader([&] { start(); });
    }

    std::uint64_t next_due() const override { return is_finished ? UINT64_MAX : due_.next_after(last_); }
    void record() override {
        if (!is_finished && (frames_ == 0 || job_.generation() >= next_due())) add_frame();
    }
    std::vector<std::uint64_t> state() override {
        if (!gif_) return {};
        const auto words = std::bit_cast<AnimationState::Words>(AnimationState{
            settings_, failure.empty() ? due_.every : 0, last_, window_.value_or(Rect{}), gif_->synced()});
        return {words.begin(), words.end()};
    }
    void note_saved() override {
        if (gif_) gif_->file().note_saved();
    }

    void finish() override { end_as(file.path); }
    std::filesystem::path keep() override {
        if (job_.ranks.maximum(gif_.has_value()) == 0) return {};
        std::filesystem::path name = partial_name(file.path, job_.generation());
        end_as(name);
        return name;
    }

private:
    static constexpr int centiseconds_a_frame = 8;

    static AnimationState::Settings settings_of(const JobPlan& plan) {
        constexpr std::uint64_t most_frames = 500;
        // Where the run's length is not known, it speeds up.
        const std::uint64_t every = plan.until_stable || plan.watched ? 0
                                    : plan.generations > 0U ? (*plan.generations - 1) / most_frames + 1
                                                            : 1;
        return {plan.animate_every.value_or(every), static_cast<std::uint64_t>(plan.view.image_size),
                plan.view.cells.value_or(Rect{})};
    }

    /// The pace does not matter if no frame is to come. After a failure there is none.
    bool has_saved_settings() const {
        const AnimationState::Settings& saved = saved_.settings;
        return saved_.every != 0 && (job_.was_over || saved.first_every == settings_.first_every) &&
               saved.image_size == settings_.image_size && saved.view == settings_.view;
    }

    void start() {
        if (!gif_)
            return void(
                stream_.emplace(file.path, palette(job_.board().states()), int{centiseconds_a_frame}));
        if (!job_.resumed) return gif_->file().start_unsaved();
        const std::filesystem::path name = partial_name(file.path, job_.generation());
        const bool had_frames = gif_->set_aside(saved_.frames, name);
        job_.warn(fmt::format(
            "{} begins at generation {}, since the checkpoint has no such animation to go on with{}",
            file.path, job_.generation(), had_frames ? "; the earlier frames are in " + name.string() : ""));
    }

    Framing framing(std::optional<Rect>& window) const {
        return frame_moving_picture(job_.board(), box_to_frame(job_.board(), job_.plan.view), job_.plan.view,
                                    window);
    }

    void add_frame() {
        constexpr int frames_at_one_speed = 100;
        last_ = job_.generation();
        if (++frames_ % frames_at_one_speed == 0 && settings_.first_every == 0)
            due_.every += std::min(due_.every, UINT64_MAX - due_.every);
        Raster picture;
        leader_.together([&] { picture = render(job_.board(), framing(window_), job_.run().threads()); });
        leader_.conclude([&] { gif_ ? gif_->add_frame(picture) : stream_->add_frame(picture); });
    }

    /// The last board gets a frame, unless it is lost.
    void end_as(const std::filesystem::path& name) {
        if (!job_.run().universe.is_lost() && (frames_ == 0 || job_.generation() != last_)) add_frame();
        publish([&] { gif_ ? gif_->finish(name) : stream_->finish(); });
    }

    AnimationState::Settings settings_ = settings_of(job_.plan);
    AnimationState saved_;
    bool goes_on_ = false;
    Sampling due_;
    std::uint64_t frames_ = 0;
    std::uint64_t last_ = 0;
    std::optional<Rect> window_;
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
    if (plan.animation) job.outputs.push_back(std::make_unique<AnimationOutput>(job));
}

}  // namespace life_hpc::detail
