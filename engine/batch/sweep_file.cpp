// A sweep's CSV file. Its partial form has one more line at the top, with what the rows cannot tell.
#include "engine/base/format.hpp"
#include "engine/base/geometry.hpp"
#include "engine/base/stopping.hpp"
#include "engine/batch/sweep.hpp"
#include "engine/batch/sweep_sums.hpp"
#include "engine/io/files/atomic_file.hpp"
#include "engine/io/files/journal.hpp"
#include "engine/io/files/receipt.hpp"
#include "engine/run/file_names.hpp"

namespace life_hpc {
namespace detail {
namespace {

namespace fs = std::filesystem;

std::string header_of(const Sweep& sweep) {
    std::string text =
        "width,height,rule,boundary,initial_density,seed,generation,population,density,settled_at,period,"
        "digest" +
        randomness_headings(sweep);
    for (const std::string& name : sweep.columns) text += "," + name;
    return text;
}

auto field_for(const std::string& column) {
    return column == "activity" ? &SweepRow::activity : &SweepRow::damage;
}

std::string settings_line(const Sweep& sweep) {
    return fmt::format(
        "# unfinished sweep: gens {}{}",
        sweep.generations || !sweep.until_stable ? std::to_string(goal_of(sweep).generation) : "unlimited",
        sweep.until_stable ? ", until stable" : "");
}

/// The rows of the runs tell the rest.
std::string settings_of_sums(const Sweep& sweep) {
    const std::string every = !sweep.sampling               ? "none"
                              : sweep.sampling->logarithmic ? "log"
                                                            : std::to_string(sweep.sampling->every);
    return fmt::format("{} seeds, stats every {}, {}census", sweep.seed_count(), every,
                       sweep.census ? "" : "no ");
}

/// All that decides a table of sums.
std::string settings_in_full(const Sweep& sweep) {
    std::string text = settings_of_sums(sweep) + fmt::format(", {}, gens {}{}", to_string(sweep.boundary),
                                                             goal_of(sweep).generation,
                                                             sweep.until_stable ? " until stable" : "");
    for (const Size& size : sweep.sizes) text += fmt::format(", {}x{}", size.width, size.height);
    if (sweep.rule_numbers) {
        text += fmt::format(", rules {}:{}", sweep.rule_numbers->first, sweep.rule_numbers->last);
    } else {
        for (const Rule& rule : sweep.rules) text += ", " + rule.to_string();
    }
    for (const double density : sweep.densities) text += fmt::format(", density {}", density);
    for (const double synchrony : sweep.synchronies) text += fmt::format(", synchrony {}", synchrony);
    if (!sweep.chance.empty()) text += ", chance " + sweep.chance.to_string(" ");
    for (const double noise : sweep.noises) text += fmt::format(", noise {}", noise);
    for (const auto& [first, count, step] : sweep.seeds)
        text += fmt::format(", seeds {}:{}:{}", first, first + (count - 1) * step, step);
    return text;
}

/// The density is over the soup's own area, even on the open plane.
std::string format_row(const Sweep& sweep, const SweepRow& row) {
    std::string text =
        fmt::format("{},{},{},{},{},{},{},{},{},{},{}{}", row.size.width, row.size.height,
                    csv_field_of(row.rule), to_string(sweep.boundary), row.soup.density, row.soup.seed,
                    row.generation, row.population, density_of(row.population, row.size),
                    row.cycle ? fmt::format("{},{}", row.cycle->settled_at, row.cycle->period) : ",",
                    format_digest(row.digest), randomness_fields(sweep, row.synchrony, row.noise));
    for (const std::string& column : sweep.columns) {
        const std::optional<std::uint64_t> count = row.*field_for(column);
        (text += ',') += count ? std::to_string(*count) : "";
    }
    return text;
}

/// Nothing unless this sweep could have written the line for this run.
std::optional<SweepRow> parse_row(const Sweep& sweep, std::uint64_t run, std::string_view line) {
    enum Column { generation = 6, population, density, settled_at, period, digest, usual_columns };
    std::vector<std::string_view> fields = split(line, ',');
    // The third is the rule, which may have commas of its own.
    while (fields.size() > 3 && fields[2].starts_with('"') && !fields[2].ends_with('"')) {
        fields[2] = {fields[2].data(), fields[3].data() + fields[3].size()};
        fields.erase(fields.begin() + 3);
    }
    if (fields.size() < usual_columns + sweep.columns.size() || run >= sweep.runs()) return std::nullopt;
    const auto number = [&](Column column, int base = 10) {
        return read_whole(fields[column], base).value_or(0);
    };
    SweepRow row = row_for(sweep, run);
    row.generation = number(generation);
    row.population = number(population);
    row.digest = number(digest, 16);
    for (std::size_t i = 0; i < sweep.columns.size(); ++i)
        row.*field_for(sweep.columns[i]) = read_whole(fields[fields.size() - sweep.columns.size() + i]);
    if (sweep.until_stable && !fields[period].empty()) row.cycle = Cycle{number(settled_at), number(period)};
    const std::uint64_t end = goal_of(sweep).generation;
    const bool ended_rightly = row.cycle ? row.generation <= end : row.generation == end;
    return ended_rightly && format_row(sweep, row) == line ? std::optional(row) : std::nullopt;
}

struct Kept {
    std::uint64_t bytes = 0;
    std::uint64_t runs = 0;
    bool any_settled = false;
};

/// Gives a file's rows to `take`, unless that is empty. Refuses a file of any other sweep.
Kept read_rows(const Sweep& sweep, const fs::path& path, const std::vector<std::string_view>& headings,
               const std::function<void(std::span<const SweepRow>)>& take, std::uint64_t most = UINT64_MAX) {
    Kept kept;
    std::size_t number = 0;
    kept.bytes = GrowingFile::scan(path, [&](std::string_view line) {
        if (++number <= headings.size() && line == headings[number - 1]) return true;
        if (number > headings.size() && kept.runs == most) return false;
        const auto row = number > headings.size() ? parse_row(sweep, kept.runs++, line) : std::nullopt;
        if (!row)
            refuse(
                "cannot resume: {}, line {}, is from another sweep ('{:.60}'); use its options, or "
                "`overwrite`",
                path.string(), number, line);
        kept.any_settled = kept.any_settled || row->cycle;
        if (take) take({&*row, 1});
        return true;
    });
    return kept;
}

/// Leaves the partial file with its headings and the rows that need not be done again, and returns how many.
std::uint64_t take_over(GrowingFile& file, const Sweep& sweep, EarlierWork earlier_work,
                        const SweepHooks& hooks) {
    const std::string settings = settings_line(sweep);
    const std::string header = header_of(sweep);
    if (earlier_work == EarlierWork::refuse) file.require_unneeded("sweep");
    Kept finished;
    if (earlier_work == EarlierWork::resume) {
        const Kept partial = read_rows(sweep, file.partial(), {settings, header}, hooks.kept_rows);
        file.truncate(partial.bytes);
        if (partial.runs > 0) return partial.runs;
        if (file.empty()) finished = read_rows(sweep, file.target(), {header}, {});
        // Those rows could be from a sweep that never looked for a repeat, so they are done again.
        if (sweep.until_stable && !finished.any_settled) finished = {};
    }
    file.truncate(0);
    file.append(settings + "\n");
    finished.runs > 0 ? file.append_from_target(finished.bytes) : file.append(fmt::format("{}\n", header));
    return read_rows(sweep, file.partial(), {settings, header}, hooks.kept_rows).runs;
}

/// As take_over(), but with just the rows that the sums are over.
std::uint64_t take_over(GrowingFile& file, const Sweep& sweep, EarlierWork earlier_work,
                        const SweepHooks& hooks, const SweepSums& sums, const Journal& journal) {
    const std::string settings = settings_line(sweep);
    const std::string header = header_of(sweep);
    if (sums.runs() == 0) {
        const bool begins = earlier_work == EarlierWork::resume && journal.empty();
        if (begins) read_rows(sweep, file.target(), {header}, {});  // refuses another sweep's
        if (begins && read_rows(sweep, file.partial(), {settings, header}, {}).runs > 0)
            refuse(
                "cannot resume: {} is from a sweep without this `stats` or `census`; use its options, or "
                "`overwrite`",
                file.partial().string());
        return take_over(file, sweep,
                         earlier_work == EarlierWork::resume ? EarlierWork::overwrite : earlier_work, hooks);
    }
    const Kept kept = read_rows(sweep, file.partial(), {settings, header}, hooks.kept_rows, sums.runs());
    if (kept.runs < sums.runs())
        refuse(
            "cannot resume: {} lacks the runs that were added up; use that sweep's options, or `overwrite`",
            file.partial().string());
    file.truncate(kept.bytes);
    return kept.runs;
}

/// Whether an earlier process has written all the sums. Refuses those of any other sweep.
bool has_all_sums(const SweepFiles& files, const Sweep& sweep) {
    bool has_all = true;
    for (const auto& table : {files.stats, files.census})
        has_all &= !table || runs_in(*table, settings_in_full(sweep));
    return has_all;
}

void publish_sums(const SweepFiles& files, const Sweep& sweep, const SweepSums& sums, Journal& journal) {
    const auto with_receipt = [&](const fs::path& table, std::string text) {
        write_receipt(table, text, settings_in_full(sweep), sums.runs());
        return text;
    };
    if (files.stats && files.census)
        write_whole(*files.census, with_receipt(*files.census, sums.censuses_csv()));
    journal.publish(files.stats ? with_receipt(*files.stats, sums.curves_csv())
                                : with_receipt(*files.census, sums.censuses_csv()));
}

void check_sweep_files(const SweepFiles& files, EarlierWork earlier_work) {
    std::vector<NamedFile> named;
    for (const auto& [setting, path] :
         {std::pair{"output", files.runs}, {"stats", files.stats}, {"census", files.census}}) {
        if (!path) continue;
        check_csv_name(*path);
        named.push_back({setting, *path, NamedFile::Beside::partial});
    }
    if (named.empty()) refuse("a sweep needs `output`, `stats` or `census`");
    check_names(named);
    for (const NamedFile& file : named) {
        if (earlier_work == EarlierWork::refuse) check_is_new(file.path);
    }
}

}  // namespace
}  // namespace detail

void write_sweep(const std::filesystem::path& path, const Sweep& sweep, EarlierWork earlier_work,
                 const SweepHooks& hooks) {
    write_sweep_files({path}, sweep, earlier_work, hooks);
}

void write_sweep_files(const SweepFiles& files, const Sweep& asked, EarlierWork earlier_work,
                       const SweepHooks& hooks) {
    using namespace detail;
    Sweep sweep = asked;
    if (files.stats && !sweep.sampling) sweep.sampling.emplace();
    sweep.census = sweep.census || files.census;
    check_sweep(sweep);
    if (!sweep.columns.empty() && !files.runs)
        refuse("`columns` needs `output`, which has a row for each run");
    check_sweep_files(files, earlier_work);
    SweepSums sums(sweep);
    std::optional<Journal> journal;  // of the sums, beside the first file that they go to
    if (files.stats || files.census) {
        journal.emplace(files.stats ? *files.stats : *files.census, "sweep", settings_of_sums(sweep));
        const auto [done, lines] =
            journal->take_over(earlier_work == EarlierWork::resume, earlier_work == EarlierWork::overwrite);
        if (!sums.restore(done, lines)) journal->refuse_line(fmt::format("the sums of {} runs", done));
        if (earlier_work == EarlierWork::resume && journal->empty() && has_all_sums(files, sweep)) {
            if (!files.runs) return;
            journal.reset();
        }
    }
    // The rows are kept even if nobody wants them in the end, since they tell which sweep the sums are of.
    GrowingFile file(files.runs ? *files.runs : fs::path(journal->partial()).replace_extension(".runs"));
    const std::uint64_t kept = journal ? take_over(file, sweep, earlier_work, hooks, sums, *journal)
                                       : take_over(file, sweep, earlier_work, hooks);
    const auto save_sums = [&] {
        file.sync();
        journal->add(sums.runs(), sums.saved());
    };
    const auto append = [&](std::span<const SweepRow> rows) {
        std::string text;
        for (const SweepRow& row : rows) (text += format_row(sweep, row)) += '\n';
        file.append(text);
        if (journal) sums.add(rows);
        if (journal && journal->due()) save_sums();
        if (hooks.rows) hooks.rows(rows);
    };
    if (journal && kept == 0) save_sums();
    const std::uint64_t done = run_sweep(sweep, {append, hooks.cancelled}, kept);
    if (journal) save_sums();
    if (done < sweep.runs()) {
        throw CancelledError(compose("stopped after {} of {} runs, which are in {}; `resume` does the rest",
                                     done, sweep.runs(), file.partial().string()));
    }
    const StopScope scope(hooks.cancelled);
    if (journal) publish_sums(files, sweep, sums, *journal);
    files.runs ? file.publish(settings_line(sweep).size() + 1, fs::file_size(file.partial()), "")
               : file.discard();
}

}  // namespace life_hpc
