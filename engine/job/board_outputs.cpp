// What a job makes of its last board.
#include "engine/io/checkpoint/lock.hpp"
#include "engine/io/patterns/writer.hpp"
#include "engine/io/pictures/shading.hpp"
#include "engine/job/output.hpp"
#include "life_hpc/census.hpp"

namespace life_hpc::detail {
namespace {

void check_fits(BoardFile kind, const Board& board) {
    const Rect known_area = topology_of(board).shown({});
    check_size_for(kind, {known_area.width, known_area.height});
}

/// For an output that has failed, or might take without end: the board that it can be made from later.
std::filesystem::path keep_board(JobState& job, const std::string& path) {
    if (job.has_kept_board || job.run().universe.is_lost() || is_stream(path)) return {};
    std::filesystem::path name = partial_name(path, job.generation(), ".h5");
    job.run().save(name, {{goal_array, {job.goal.generation}}});
    job.has_kept_board = true;
    return name;
}

class BoardOutput final : public Output {
public:
    BoardOutput(JobState& job, const std::string& path, BoardFile kind)
        : Output(job, {"output", path,
                       kind == BoardFile::checkpoint ? NamedFile::Beside::lock : NamedFile::Beside::nothing,
                       true}),
          kind_(kind) {}

    void claim() override {
        if (kind_ == BoardFile::checkpoint) lock_.emplace(file.path);
    }
    void check_board() const override {
        const Board& board = job_.board();
        check_fits(kind_, board);
        check_holds_states(file.path, board.states());
        if (kind_ != BoardFile::picture) return;
        check_memory_for(board, framing());
        if (!job_.resumed) check_room_for_grid(framing(), job_.plan.view);
    }
    Turn turn() const override {
        const bool expands =
            tree_of(job_.board()) && kind_ >= BoardFile::rle && kind_ != BoardFile::macrocell;
        return std::max(Output::turn(), expands ? expands_tree : ordinary);
    }
    void finish() override { write_as(file.path); }
    std::filesystem::path keep() override {
        if (job_.run().universe.is_lost() || job_.ranks.maximum(turn() == stream) != 0) return {};
        if (kind_ == BoardFile::checkpoint) job_.has_kept_board = false;  // it was asked for by name
        if (!failure.empty() || turn() == expands_tree || kind_ == BoardFile::checkpoint)
            return keep_board(job_, file.path);
        std::filesystem::path name = partial_name(file.path, job_.generation());
        try {
            write_as(name);
        } catch (const InputError&) {  // the pattern has outgrown the format
            if (job_.ranks.size() > 1) throw;
            return keep_board(job_, file.path);
        }
        return name;
    }

private:
    Framing framing() const {
        return frame_picture(job_.board(), box_to_frame(job_.board(), job_.plan.view), job_.plan.view);
    }

    void write_as(const std::string& name) {
        write_board(name, *job_.simulation, job_.plan.view);
        if (kind_ == BoardFile::picture && job_.plan.view.grid && !framing().has_lines)
            job_.warn(compose("{} has no `grid`, since the pattern has outgrown the room for one", name));
        job_.has_kept_board |= kind_ != BoardFile::picture;
    }

    BoardFile kind_;
    std::optional<CheckpointLock> lock_;
};

class PrintOutput final : public Output {
public:
    explicit PrintOutput(JobState& job) : Output(job, {"print", ""}) {}

    void check_board() const override {
        check_fits(BoardFile::cells, job_.board());
        check_can_print(job_.board());
    }
    Turn turn() const override { return stream; }
    void finish() override { print_rows(*job_.plan.print, job_.board()); }
    std::filesystem::path keep() override { return failure.empty() ? keep_board(job_, "board") : ""; }
};

class RleOutput final : public Output {
public:
    explicit RleOutput(JobState& job) : Output(job, {"print", ""}) {}

    Turn turn() const override { return stream; }
    void finish() override {
        const Simulation& simulation = *job_.simulation;
        print_rle(*job_.plan.rle, simulation.board(), simulation.rule(), simulation.generation(),
                  simulation.notes());
    }
    std::filesystem::path keep() override { return failure.empty() ? keep_board(job_, "board") : ""; }
};

class CensusOutput final : public Output {
public:
    explicit CensusOutput(JobState& job) : Output(job, {"census", *job.plan.census}) {}

    void claim() override { check_csv_name(file.path); }
    void check_board() const override { check_census(job_.run().universe.setup().model); }
    Turn turn() const override {
        return std::max(Output::turn(), tree_of(job_.board()) ? expands_tree : ordinary);
    }
    void finish() override {
        write_census(file.path,
                     take_census(job_.board(), job_.simulation->rule(), job_.plan.options, job_.cancelled));
    }
    std::filesystem::path keep() override { return keep_board(job_, file.path); }
};

}  // namespace

void add_boards(JobState& job) {
    for (const std::string& path : job.plan.outputs)
        job.outputs.push_back(std::make_unique<BoardOutput>(job, path, require_kind(path)));
    if (job.plan.census) job.refuse_distributed(compose("`census`"));
    if (job.plan.census) job.outputs.push_back(std::make_unique<CensusOutput>(job));
    if (job.plan.print) job.outputs.push_back(std::make_unique<PrintOutput>(job));
    if (job.plan.rle) job.outputs.push_back(std::make_unique<RleOutput>(job));
}

}  // namespace life_hpc::detail
