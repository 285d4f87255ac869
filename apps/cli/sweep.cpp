#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include "apps/cli/commands.hpp"
#include "apps/cli/console.hpp"
#include "apps/cli/growing_file.hpp"
#include "apps/cli/signals.hpp"
#include "apps/cli/sweep_batch.hpp"
#include "engine/base/format.hpp"
#include "engine/base/memory.hpp"
#include "engine/base/tbb_arena.hpp"
#include "engine/base/threads.hpp"
#include "engine/board/soup.hpp"

namespace life_hpc::cli {
namespace {

namespace fs = std::filesystem;

class Sweep {
public:
    explicit Sweep(const SweepRequest& request)
        : request_(request),
          total_(request.plan.runs()),
          threads_(detail::resolve_threads(request.options.threads)),
          // The rows alone cannot always tell how long their runs were meant to go on.
          settings_(fmt::format("# unfinished sweep: gens {}{}",
                                request.generations ? std::to_string(*request.generations) : "unlimited",
                                request.until_stable ? ", until stable" : "")),
          file_(request.output),
          table_(request),
          progress_(!request.quiet) {}

    int execute() {
        open_rows();
        kept_ = table_.runs();
        StopSignals::start();
        const std::uint64_t runs_a_size = total_ / request_.plan.sizes.size();
        while (table_.runs() < total_ && StopSignals::received() == 0) {
            const std::uint64_t end = (table_.runs() / runs_a_size + 1) * runs_a_size;
            side_by_side(request_.plan[table_.runs()].size, end - table_.runs()) ? run_side_by_side(end)
                                                                                 : run_in_turn(end);
        }
        progress_.clear();
        if (table_.runs() < total_) {
            warn(fmt::format("stopped after {} of {} runs, which are in {}; --resume does the rest",
                             table_.runs(), total_, file_.partial().string()));
            return 128 + StopSignals::received();
        }
        file_.publish(settings_.size() + 1, fs::file_size(file_.partial()), "");
        if (!request_.quiet) print(table_.text());
        return 0;
    }

private:
    void open_rows() {
        if (!file_.empty() && request_.resume) {
            file_.truncate(take_rows(file_.partial(), {settings_, sweep_header}));
        } else if (!file_.empty() && !request_.overwrite) {
            throw InputError(fmt::format(
                "{} holds an unfinished sweep: add --resume to continue it, or --overwrite to start afresh",
                file_.partial().string()));
        }
        if (table_.runs() > 0) return;
        std::uint64_t finished_bytes =
            request_.resume && file_.empty() ? take_rows(file_.target(), {sweep_header}) : 0;
        if (request_.until_stable && !any_settled_) {
            // Those rows could be from a sweep that never looked for a repeat, so they are done again.
            finished_bytes = 0;
            table_.clear();
        }
        file_.truncate(0);
        file_.append(settings_ + "\n");
        if (finished_bytes > 0) {
            file_.append_from_target(finished_bytes);
        } else {
            file_.append(fmt::format("{}\n", sweep_header));
        }
    }

    /// Takes over the rows in a file, and returns their bytes. Refuses a file of any other sweep.
    std::uint64_t take_rows(const fs::path& path, const std::vector<std::string_view>& headings) {
        std::size_t number = 0;
        return GrowingFile::scan(path, [&](std::string_view line) {
            if (number++ < headings.size()) {
                if (line != headings[number - 1]) refuse_line(path, number, line);
                return true;
            }
            const auto result = table_.runs() < total_
                                    ? parse_row(request_, request_.plan[table_.runs()], line)
                                    : std::nullopt;
            if (!result) refuse_line(path, number, line);
            any_settled_ = any_settled_ || result->cycle;
            table_.add(*result);
            return true;
        });
    }

    [[noreturn]] static void refuse_line(const fs::path& path, std::size_t number, std::string_view line) {
        throw InputError(fmt::format(
            "cannot resume: {}, line {}, is from another sweep ('{:.60}'); use its options, or --overwrite",
            path.string(), number, line));
    }

    /// Threads share a board well only if it is large, and boards side by side must all fit in memory.
    bool side_by_side(Size size, std::uint64_t runs) const {
        const double cells = static_cast<double>(size.width * size.height);
        if (cells <= 2048.0 * 2048) return true;
        const double bytes = cells / 8 * (request_.until_stable ? 8 : 2);
        return runs >= static_cast<std::uint64_t>(threads_) &&
               bytes * threads_ < static_cast<double>(detail::available_memory());
    }

    void run_in_turn(std::uint64_t end) {
        detail::Worker worker;
        while (table_.runs() < end && StopSignals::received() == 0) {
            SweepBatch batch{table_.runs(), 1};
            run_batch(request_, batch, threads_, worker);
            record(batch);
        }
    }

    void run_side_by_side(std::uint64_t end) {
        tbb::enumerable_thread_specific<detail::Worker> workers;
        std::uint64_t next = table_.runs();
        const std::uint64_t alike = request_.plan.runs_alike();
        const auto take = [&](tbb::flow_control& flow) {
            if (next == end || StopSignals::received() != 0) {
                flow.stop();
                return SweepBatch{};
            }
            SweepBatch batch{next,
                             std::min(batch_size(request_, request_.plan[next].size), alike - next % alike)};
            next += batch.count;
            return batch;
        };
        const auto compute = [&](SweepBatch batch) {
            run_batch(request_, batch, 1, workers.local());
            return batch;
        };
        // Settling times vary widely, so many finished batches may have to wait for a slow one before them.
        const std::size_t batches_in_flight = 64 * static_cast<std::size_t>(threads_);
        detail::run_in_tbb_arena(threads_, [&] {
            tbb::parallel_pipeline(
                batches_in_flight,
                tbb::make_filter<void, SweepBatch>(tbb::filter_mode::serial_in_order, take) &
                    tbb::make_filter<SweepBatch, SweepBatch>(tbb::filter_mode::parallel, compute) &
                    tbb::make_filter<SweepBatch, void>(tbb::filter_mode::serial_in_order,
                                                       [&](const SweepBatch& batch) { record(batch); }));
        });
    }

    void record(const SweepBatch& batch) {
        if (batch.first != table_.runs()) return;  // a signal cut an earlier batch short
        file_.append(batch.rows);
        for (const SweepResult& result : batch.results) table_.add(result);
        if (progress_.due())
            progress_.show(table_.runs() - kept_, total_ - kept_,
                           fmt::format("run {} of {}", with_commas(table_.runs()), with_commas(total_)));
    }

    const SweepRequest& request_;
    std::uint64_t total_;
    int threads_;
    std::string settings_;
    GrowingFile file_;
    SweepTable table_;
    ProgressBar progress_;
    std::uint64_t kept_ = 0;  // rows from an earlier process
    bool any_settled_ = false;
};

}  // namespace

int sweep(const SweepRequest& request) {
    const double densest = *std::max_element(request.plan.densities.begin(), request.plan.densities.end());
    for (const Size size : request.plan.sizes)
        detail::check_soup_fits({0, 0, size.width, size.height},
                                fmt::format("a {}x{} soup", size.width, size.height), densest);
    for (const Rule& rule : request.plan.rules) detail::check_rule(rule, request.boundary);
    return Sweep(request).execute();
}

}  // namespace life_hpc::cli
