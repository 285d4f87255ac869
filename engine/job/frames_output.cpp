#include "engine/board/band.hpp"
#include "engine/io/checkpoint/frames_file.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/framing.hpp"
#include "engine/job/output.hpp"

namespace life_hpc::detail {
namespace {

class FramesOutput final : public Output {
public:
    explicit FramesOutput(JobState& job)
        : Output(job, {"frames", *job.plan.frames, NamedFile::Beside::partial}) {}

    void claim() override {
        if (!has_extension(file.path, ".h5") || is_stream(file.path))
            refuse("cannot write {}: `frames` needs a regular file whose name ends in .h5", file.path);
        if (claims_to_be_checkpoint(file.path) || is_checkpoint(GrowingFile::partial_of(file.path)))
            refuse("`frames={}` would overwrite a checkpoint: choose another name", file.path);
    }
    void check_board() const override {
        const Board& board = job_.board();
        if (!job_.plan.view.cells && topology_of(board).endless())
            refuse("`frames` on {} needs a `view`, since all frames have one size",
                   topology_of(board).in_words());
        const Rect view = cells();
        if (std::max(view.width, view.height) > max_side || view.width > most_array_cells / view.height)
            refuse("{}x{} cells are too many for `frames`: the limit is {}, so choose a `view`", view.width,
                   view.height, most_array_cells);
        if (view != topology_of(board).area())
            require_memory_to_gather(board, view, compose("the `view` of `frames`"));
    }
    void open() override {
        due_ = job_.every(job_.plan.frames_every.value_or(1));
        if (job_.resumed) last_ = job_.generation();
        on_leader([&] {
            const Model& model = job_.run().universe.setup().model;
            frames_.emplace(file.path, FramesHeader{model.topology.to_user(cells()), model}, due_,
                            job_.plan.checkpoint.has_value());
            open_series(*frames_);
        });
    }
    void begin() override {
        if (!job_.resumed) on_leader([&] { frames_->start(); });
    }

    std::uint64_t next_due() const override { return due_.next_after(last_.value_or(due_.first)); }
    void record() override {
        if (!last_ || (job_.generation() > *last_ && job_.generation() >= next_due())) add_frame();
    }
    std::vector<std::uint64_t> state() override {
        return frames_ ? frames_->state(job_.generation()) : SeriesFile::State();
    }

    void note_saved() override { frames_->note_saved(); }

    void finish() override { end_as(file.path); }
    std::filesystem::path keep() override {
        std::filesystem::path name = partial_name(file.path, job_.generation());
        end_as(name);
        return name;
    }

private:
    /// The last board gets a frame, unless it is lost.
    void end_as(const std::filesystem::path& name) {
        const std::uint64_t generation = job_.generation();
        if (!job_.run().universe.is_lost()) {
            leader_.attempt([&] { frames_->rewind(generation); });
            if (!last_ || !due_.includes(generation) || generation > *last_) add_frame();
        }
        publish([&] { frames_->finish(name); });
    }

    /// In the tile map's coordinates.
    Rect cells() const { return frame_picture(job_.board(), {}, job_.plan.view).cells; }

    void add_frame() {
        last_ = job_.generation();
        const Board& board = job_.board();
        leader_.together([&] {
            // A view's corner need not be a chunk's, so only the leader can pack it.
            const std::optional<Board> view = cells() == topology_of(board).area()
                                                  ? std::nullopt
                                                  : std::optional(gather_view(board, cells()));
            const TileMap& map = tiles_of(view ? *view : board);
            for (int plane = 0; plane < map.planes(); ++plane) {
                gather_chunks(map.plane(plane), job_.run().threads(),
                              [&](const ChunkEntry& entry, std::span<const std::uint8_t> bytes) {
                                  leader_.attempt([&] { frames_->add_chunk(in_plane(entry, plane), bytes); });
                              });
            }
        });
        leader_.conclude([&] { frames_->end_frame(*last_); });
    }

    Sampling due_;
    std::optional<std::uint64_t> last_;
    std::optional<FramesFile> frames_;  // on the leader
};

}  // namespace

void add_frames(JobState& job) {
    if (job.plan.frames_every == 0U) refuse("`frames_every` must be at least 1");
    job.require("frames_every", job.plan.frames_every.has_value(), job.plan.frames.has_value(),
                compose("`frames`"));
    if (job.plan.frames) job.outputs.push_back(std::make_unique<FramesOutput>(job));
}

}  // namespace life_hpc::detail
