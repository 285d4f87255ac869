// The census of many small soups on the open plane, which are apgsearch's.
#pragma once

#include "life_hpc/census.hpp"
#include "life_hpc/simulation_io.hpp"

namespace life_hpc {

struct Search {
    std::string seed{};
    std::uint64_t soups = 0;  ///< from number 0 on
    Rule rule{};
    Options options{};
    std::string symmetry = "C1";  ///< one of available_symmetries(), which the rule must have
};

struct SearchRow {
    std::string apgcode{};  ///< or `growing_code` or `unsettled_code`, which count whole soups
    std::string name{};
    std::uint64_t count = 0;
    std::uint64_t first_soup = 0;

    bool operator==(const SearchRow&) const = default;
};

/// Any may be empty.
struct SearchHooks {
    /// Gets the number of soups that are done: one call at a time, but on any thread.
    std::function<void(std::uint64_t soups)> progress{};
    /// Called from many threads at once. True ends the search.
    std::function<bool()> cancelled{};
};

/// apgsearch's names: "C1", "C2_1", "D2_+1" and so on.
LIFE_HPC_API std::vector<std::string> available_symmetries();

/// One of them, with the top left of its square at 0,0. Throws InputError.
LIFE_HPC_API Board search_soup(std::string_view seed, std::uint64_t number, std::string_view symmetry = "C1");

/// Most common first, and the same whatever the options. Throws InputError, ResourceError or CancelledError.
LIFE_HPC_API std::vector<SearchRow> run_search(const Search& search, const SearchHooks& hooks = {});
/// Up to so many, rarest first. Of those that are equally rare, what grows comes first, then what moves, and
/// then what has the longer period or more cells.
LIFE_HPC_API std::vector<SearchRow> rarest_finds(std::vector<SearchRow> rows, std::size_t most);
/// As run_search(), into a CSV file, whose counts so far outlive a kill. `progress` first gets those that are
/// kept.
LIFE_HPC_API std::vector<SearchRow> write_search(const std::filesystem::path& path, const Search& search,
                                                 EarlierWork earlier_work = EarlierWork::refuse,
                                                 const SearchHooks& hooks = {});

}  // namespace life_hpc
