#include "life_hpc/search.hpp"

#include "engine/analysis/objects/apgcode.hpp"
#include "engine/analysis/objects/counts.hpp"
#include "engine/backends/table.hpp"
#include "engine/base/clock.hpp"
#include "engine/base/stopping.hpp"
#include "engine/base/threads.hpp"
#include "engine/base/tuning.hpp"
#include "engine/batch/driver.hpp"
#include "engine/batch/soup_runner.hpp"
#include "engine/batch/symmetry.hpp"
#include "engine/io/files/journal.hpp"
#include "engine/io/files/receipt.hpp"
#include "engine/run/file_names.hpp"

namespace life_hpc {
namespace detail {
namespace {

constexpr std::string_view search_header = "apgcode,name,count,first_soup";

/// What some successive soups have left.
struct Haul {
    std::uint64_t end = 0;  ///< the first soup that it lacks
    std::unordered_map<std::string, SearchRow> found{};

    void add(const std::string& apgcode, std::uint64_t count, std::uint64_t soup) {
        SearchRow& row = found[apgcode];
        row.first_soup = row.count == 0 ? soup : std::min(row.first_soup, soup);
        row.count += count;
    }

    std::vector<SearchRow> rows() const {
        std::vector<SearchRow> rows;
        for (const auto& [apgcode, row] : found)
            rows.push_back({apgcode, std::string(name_of(apgcode)), row.count, row.first_soup});
        put_most_common_first(rows);
        return rows;
    }

    std::string lines() const {
        std::string text;
        for (const SearchRow& row : rows())
            text += fmt::format("{},{},{},{}\n", row.apgcode, row.name, row.count, row.first_soup);
        return text;
    }
};

/// That of each thread. Throws InputError.
Setup setup_of(const Search& search) {
    Setup setup{.model = {search.rule}, .options = search.options, .searches_soups = true};
    choose_backend(setup);
    check_keeps(search.rule, find_symmetry(search.symmetry));
    setup.options.threads = 1;
    return setup;
}

/// Lends each batch a runner, with all that it has learnt from earlier ones.
class Runners {
public:
    explicit Runners(const Search& search)
        : search_(search), setup_(setup_of(search)), symmetry_(find_symmetry(search.symmetry)) {}

    std::uint64_t soups_a_batch() const { return soups_a_batch_; }

    /// Returns how many it has done: all, or none if it was cancelled.
    std::uint64_t run(std::uint64_t first, std::uint64_t count, Haul& batch,
                      const std::function<bool()>& cancelled) {
        std::unique_ptr<SoupRunner> runner = borrow();
        const StopScope scope(cancelled);
        const double start = now();
        try {
            runner->run(
                first, count, [&](std::uint64_t soup) { return soup_of(search_.seed, soup, symmetry_); },
                std::bind_front(&Haul::add, &batch));
        } catch (const CancelledError&) {
            return 0;
        }
        // A batch ends with few soups in the arena, so it had better be long, unless they are slow.
        soups_a_batch_ = std::clamp(now() - start < tuning::seconds_a_batch ? 2 * count : count / 2,
                                    tuning::fewest_soups_a_batch, tuning::most_soups_a_batch);
        const std::lock_guard lock(mutex_);
        idle_.push_back(std::move(runner));
        return count;
    }

private:
    std::unique_ptr<SoupRunner> borrow() {
        const std::lock_guard lock(mutex_);
        if (idle_.empty()) return std::make_unique<SoupRunner>(setup_);
        std::unique_ptr<SoupRunner> runner = std::move(idle_.back());
        idle_.pop_back();
        return runner;
    }

    const Search& search_;
    const Setup setup_;
    const Symmetry& symmetry_;
    std::atomic<std::uint64_t> soups_a_batch_ = tuning::fewest_soups_a_batch;
    std::mutex mutex_;
    std::vector<std::unique_ptr<SoupRunner>> idle_;
};

/// Takes the haul to the search's end, unless it is cancelled.
void extend(Haul& haul, const Search& search, const SearchHooks& hooks) {
    const int threads = resolve_threads(search.options.threads);
    Runners runners(search);
    const auto deliver = [&](const Haul& batch, std::uint64_t done) {
        for (const auto& [apgcode, row] : batch.found) haul.add(apgcode, row.count, row.first_soup);
        if (hooks.progress) hooks.progress(done);
    };
    haul.end = run_batches<Haul>(
        haul.end, search.soups, threads,
        {.most_waiting = tuning::batches_a_thread * threads,
         .length = [&](std::uint64_t) { return runners.soups_a_batch(); },
         .run = [&](std::uint64_t first, std::uint64_t count,
                    Haul& batch) { return runners.run(first, count, batch, hooks.cancelled); },
         .deliver = deliver,
         .cancelled = hooks.cancelled});
}

/// From the journal, or else from the finished table.
Haul take_over(Journal& journal, const std::filesystem::path& table, std::string_view settings,
               EarlierWork earlier_work) {
    const bool resumes = earlier_work == EarlierWork::resume;
    Journal::Entry entry = journal.take_over(resumes, earlier_work == EarlierWork::overwrite);
    if (earlier_work == EarlierWork::refuse) check_is_new(table);
    if (const auto soups = resumes && journal.empty() ? runs_in(table, settings) : std::nullopt) {
        entry.done = *soups;
        GrowingFile::scan(table, [&](std::string_view line) {
            if (line != search_header) entry.lines.emplace_back(line);
            return true;
        });
    }
    Haul haul{entry.done};
    for (const std::string& line : entry.lines) {
        const std::vector<std::string_view> fields = split(line, ',');
        if (fields.size() != 4 || !read_whole(fields[2]) || !read_whole(fields[3])) journal.refuse_line(line);
        haul.add(std::string(fields[0]), *read_whole(fields[2]), *read_whole(fields[3]));
    }
    return haul;
}

}  // namespace
}  // namespace detail

Board search_soup(std::string_view seed, std::uint64_t number, std::string_view symmetry) {
    Board board = Board::open_plane();
    detail::Bitmap soup = detail::soup_of(seed, number, detail::find_symmetry(symmetry));
    soup.move_by({Board::max_side / 2, Board::max_side / 2});
    detail::paint(detail::tiles_of(board), soup);
    return board;
}

std::vector<SearchRow> run_search(const Search& search, const SearchHooks& hooks) {
    detail::Haul haul;
    detail::extend(haul, search, hooks);
    if (haul.end < search.soups)
        throw CancelledError(fmt::format("stopped after {} of {} soups", haul.end, search.soups));
    return haul.rows();
}

std::vector<SearchRow> rarest_finds(std::vector<SearchRow> rows, std::size_t most) {
    const auto commonness = [](const SearchRow& row) {
        const std::string_view code = row.apgcode;
        const std::size_t digits = std::min(code.find_first_of("0123456789"), code.size());
        const std::string_view kind = code.substr(0, digits);
        const std::string_view number = code.substr(digits, code.find('_', digits) - digits);
        const int rank = kind.ends_with('s') ? 3 : kind.ends_with('p') ? 2 : kind.ends_with('q') ? 1 : 0;
        return std::tuple(row.count, rank, -detail::read_whole<std::int64_t>(number).value_or(0));
    };
    std::ranges::stable_sort(rows, {}, commonness);
    rows.resize(std::min(rows.size(), most));
    return rows;
}

std::vector<SearchRow> write_search(const std::filesystem::path& path, const Search& search,
                                    EarlierWork earlier_work, const SearchHooks& hooks) {
    using namespace detail;
    setup_of(search);  // before any file is touched
    check_csv_name(path);
    const std::string_view symmetry = name_of_symmetry(find_symmetry(search.symmetry));
    // The digest tells apart the seeds that look the same here.
    const std::string settings =
        fmt::format("seed {}, rule {}{}, soup 0 {}", excerpt(search.seed), search.rule.to_string(),
                    symmetry == Search().symmetry ? "" : fmt::format(", symmetry {}", symmetry),
                    format_digest(search_soup(search.seed, 0, search.symmetry).digest()));
    Journal journal(path, "search", settings);
    Haul haul = take_over(journal, path, settings, earlier_work);
    if (haul.end > search.soups)
        refuse("`soups={}` contradicts {}, which has {} already", search.soups,
               (journal.empty() ? path : journal.partial()).string(), haul.end);
    const auto progress = [&](std::uint64_t soups) {
        if (journal.due()) journal.add(soups, haul.lines());
        if (hooks.progress) hooks.progress(soups);
    };
    progress(haul.end);
    extend(haul, search, {progress, hooks.cancelled});
    journal.add(haul.end, haul.lines());
    if (haul.end < search.soups)
        throw CancelledError(compose("stopped after {} of {} soups, which are in {}; `resume` does the rest",
                                     haul.end, search.soups, journal.partial().string()));
    const StopScope scope(hooks.cancelled);
    const std::string table = fmt::format("{}\n{}", search_header, haul.lines());
    write_receipt(path, table, settings, haul.end);
    journal.publish(table);
    return haul.rows();
}

}  // namespace life_hpc
