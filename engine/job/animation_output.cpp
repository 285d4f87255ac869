#include "engine/io/pictures/shading.hpp"
#include "engine/job/output.hpp"

namespace life_hpc::detail {
namespace {

class AnimationOutput final : public Output {
public:
    explicit AnimationOutput(JobState& job) : Output(job, {"animate", *job.plan.animation}) {}

    void claim() override {
        if (!has_extension(file.path, ".gif"))
            refuse("cannot write {}: an animation's name must end in .gif", file.path);
    }
    void check_board() const override {
        std::optional<Rect> window;
        check_memory_for(job_.board(), framing(window));
    }
    void begin() override {
        constexpr std::uint64_t most_frames = 500;
        constexpr int centiseconds_a_frame = 8;
        const JobPlan& plan = job_.plan;
        is_finished = job_.was_over && job_.finds(file.path);
        if (is_finished) return;
        if (job_.resumed)
            job_.warn(file.path +
                      " will hold only the part after the checkpoint, in place of any earlier frames");
        due_ = job_.every(plan.animate_every.value_or(1));
        if (!plan.animate_every && !speeds_up() && plan.generations > 0U)
            due_.every += (*plan.generations - 1) / most_frames;
        on_leader([&] { gif_.emplace(file.path, palette(), int{centiseconds_a_frame}); });
    }

    std::uint64_t next_due() const override { return is_finished ? UINT64_MAX : due_.next_after(last_); }
    void record() override {
        if (!is_finished && (frames_ == 0 || job_.generation() >= next_due())) add_frame();
    }
    /// The last board always gets a frame.
    void finish() override {
        if (frames_ == 0 || job_.generation() != last_) add_frame();
        leader_.conclude([&] { gif_->finish(); });
    }

private:
    /// Since the run's length is not known.
    bool speeds_up() const {
        return !job_.plan.animate_every && (job_.plan.until_stable || job_.plan.watched);
    }

    Framing framing(std::optional<Rect>& window) const {
        return frame_moving_picture(job_.board(), box_to_frame(job_.board(), job_.plan.view), job_.plan.view,
                                    window);
    }

    void add_frame() {
        constexpr int frames_at_one_speed = 100;
        last_ = job_.generation();
        if (++frames_ % frames_at_one_speed == 0 && speeds_up())
            due_.every += std::min(due_.every, UINT64_MAX - due_.every);
        Raster picture;
        leader_.together([&] { picture = render(job_.board(), framing(window_), job_.run().threads()); });
        leader_.conclude([&] { gif_->add_frame(picture); });
    }

    Sampling due_;
    std::uint64_t frames_ = 0;
    std::uint64_t last_ = 0;
    std::optional<Rect> window_;
    std::optional<GifWriter> gif_;  // on the leader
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
