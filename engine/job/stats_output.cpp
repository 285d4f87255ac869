#include "engine/io/text/stats_file.hpp"
#include "engine/job/output.hpp"

namespace life_hpc::detail {
namespace {

class StatsOutput final : public Output {
public:
    explicit StatsOutput(JobState& job)
        : Output(job, {"stats", *job.plan.stats, NamedFile::Beside::partial}) {}

    void claim() override { check_csv_name(file.path); }
    void check_board() const override {
        if (counts_turnover()) job_.run().check_counts_turnover();
    }
    void open() override {
        sampling_.first = job_.run().origin.generation;
        on_leader([&] {
            open_series(rows_.emplace(file.path, sampling_, topology_of(job_.board()).size(),
                                      job_.board().states(), job_.plan.stats_columns));
        });
    }
    void begin() override {
        if (job_.resumed) return;
        const StatsFile::Row first{job_.generation(), job_.run().universe.population(), {}, state_counts()};
        on_leader([&] {
            if (rows_->has_rows() && !job_.plan.checkpoint && !job_.overwrites())
                job_.warn("discarding the rows of an unfinished run in " +
                          GrowingFile::partial_of(file.path).string());
            rows_->start(first);
        });
    }

    void listen(RunHooks& hooks) override {
        hooks.sampling = sampling_;
        counts_turnover() ? add_rows_to(hooks.activity) : add_rows_to(hooks.samples);
    }

    /// States are counted on the board, so each sample ends a slice.
    std::uint64_t next_due() const override {
        return counts_states() ? sampling_.next_after(job_.generation()) : UINT64_MAX;
    }
    std::vector<std::uint64_t> state() override {
        return rows_ ? rows_->state(job_.generation()) : SeriesFile::State();
    }

    void note_saved() override { rows_->note_saved(); }

    void finish() override { end_as(file.path); }
    std::filesystem::path keep() override {
        if (!failure.empty()) return {};
        if (job_.run().universe.is_lost() || is_stream(file.path)) return GrowingFile::partial_of(file.path);
        std::filesystem::path name = partial_name(file.path, job_.generation());
        end_as(name);
        return name;
    }

private:
    bool counts_turnover() const {
        return std::ssize(job_.plan.stats_columns) >
               std::ranges::count(job_.plan.stats_columns, states_column);
    }
    bool counts_states() const {
        return job_.simulation->rule().states() > 2 &&
               std::ranges::count(job_.plan.stats_columns, states_column) != 0;
    }
    std::vector<std::uint64_t> state_counts() const {
        return counts_states() ? job_.board().state_counts() : std::vector<std::uint64_t>();
    }

    void end_as(const std::filesystem::path& name) {
        const StatsFile::Row last{job_.generation(), job_.run().universe.population(),
                                  job_.run().recent_counts(), state_counts()};
        publish([&] { rows_->finish(last, name); });
    }

    template <class Counts>
    void add_rows_to(std::function<void(std::span<const Counts>)>& hook) {
        hook = [this, theirs = hook](std::span<const Counts> samples) {
            std::vector<StatsFile::Row> rows;
            for (const Counts& sample : samples) {
                rows.push_back({sample.generation, sample.population});
                if constexpr (std::is_same_v<Counts, Activity>) rows.back().counts = sample;
            }
            if (samples.back().population == UINT64_MAX)
                rows.back().population = job_.run().universe.population();
            rows.back().states = state_counts();
            job_.keep_going(*this, [&] { leader_.conclude([&] { rows_->add(rows); }); });
            if (theirs) theirs(samples);
        };
    }

    Sampling sampling_ = job_.plan.stats_every;
    std::optional<StatsFile> rows_;  // on the leader
};

}  // namespace

void add_stats(JobState& job) {
    const JobPlan& plan = job.plan;
    if (plan.stats_every.every == 0) refuse("`stats_every` must be at least 1");
    job.require("stats_every", plan.stats_every.every != 1 || plan.stats_every.logarithmic,
                plan.stats.has_value(), compose("`stats`"));
    job.require("stats_columns", !plan.stats_columns.empty(), plan.stats.has_value(), compose("`stats`"));
    for (const std::string& name : plan.stats_columns) {
        if (name != states_column) Activity::column(name);
        if (std::ranges::count(plan.stats_columns, name) > 1) refuse("`stats_columns` names {} twice", name);
    }
    if (plan.stats) job.outputs.push_back(std::make_unique<StatsOutput>(job));
}

}  // namespace life_hpc::detail
