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
        if (!job_.plan.stats_columns.empty()) job_.run().check_counts_turnover();
    }
    void begin() override {
        sampling_.first = job_.run().origin.generation;
        const StatsFile::Row first{job_.generation(), job_.run().universe.population()};
        if (!job_.ranks.leads()) return;
        rows_.emplace(file.path, sampling_, topology_of(job_.board()).size(), job_.plan.stats_columns);
        if (job_.resumed) return rows_->resume((*job_.resumed)["stats"], first.generation);
        if (rows_->has_rows() && !job_.plan.checkpoint)
            job_.warn("discarding the rows of an unfinished run in " +
                      GrowingFile::partial_of(file.path).string());
        rows_->start(first);
    }

    void listen(RunHooks& hooks) override {
        hooks.sampling = sampling_;
        if (job_.plan.stats_columns.empty()) {
            hooks.samples = [this, theirs = hooks.samples](std::span<const Sample> samples) {
                std::vector<StatsFile::Row> rows;
                for (const auto [generation, population] : samples) rows.push_back({generation, population});
                if (samples.back().population == UINT64_MAX)
                    rows.back().population = job_.run().universe.population();
                add(rows);
                if (theirs) theirs(samples);
            };
            return;
        }
        hooks.activity = [this, theirs = hooks.activity](std::span<const Activity> samples) {
            std::vector<StatsFile::Row> rows;
            for (const Activity& sample : samples)
                rows.push_back({sample.generation, sample.population, sample});
            add(rows);
            if (theirs) theirs(samples);
        };
    }
    std::vector<std::uint64_t> state() override { return rows_->state(job_.generation()); }

    void finish() override {
        const StatsFile::Row last{job_.generation(), job_.run().universe.population(),
                                  job_.run().recent_counts()};
        leader_.check();
        LeaderPart(job_.ranks).conclude([&] {
            rows_->finish(last);
        });  // apart, so that it can be tried again
    }

private:
    void add(std::span<const StatsFile::Row> rows) {
        job_.keep_going(*this, [&] { leader_.conclude([&] { rows_->add(rows); }); });
    }

    Sampling sampling_ = job_.plan.stats_every;
    std::optional<StatsFile> rows_;  // on the leader
    LeaderPart leader_{job_.ranks};
};

}  // namespace

void add_stats(JobState& job) {
    const JobPlan& plan = job.plan;
    if (plan.stats_every.every == 0) refuse("`stats_every` must be at least 1");
    job.require("stats_every", plan.stats_every.every != 1 || plan.stats_every.logarithmic,
                plan.stats.has_value(), compose("`stats`"));
    job.require("stats_columns", !plan.stats_columns.empty(), plan.stats.has_value(), compose("`stats`"));
    for (const std::string& name : plan.stats_columns) {
        Activity::column(name);
        if (std::ranges::count(plan.stats_columns, name) > 1) refuse("`stats_columns` names {} twice", name);
    }
    if (plan.stats) job.outputs.push_back(std::make_unique<StatsOutput>(job));
}

}  // namespace life_hpc::detail
