// A sweep's results: its CSV rows and its closing table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/cli/requests.hpp"
#include "engine/board/measure.hpp"

namespace life_hpc::cli {

inline constexpr std::string_view sweep_header =
    "width,height,rule,boundary,initial_density,seed,generation,population,density,settled_at,period,digest";

struct SweepResult {
    std::uint64_t generation = 0;
    detail::Totals totals{};
    std::optional<Cycle> cycle{};
};

/// Without the line's end. The density is over the soup's own area, even on the open plane.
std::string format_row(const SweepRequest& request, const SweepRun& run, const SweepResult& result);
/// Nothing unless this request could have written the row for this run.
std::optional<SweepResult> parse_row(const SweepRequest& request, const SweepRun& run, std::string_view row);

/// Means over the seeds, for each size, rule and density.
class SweepTable {
public:
    explicit SweepTable(const SweepRequest& request) : request_(request) {}

    /// Results must come in the plan's order.
    void add(const SweepResult& result);
    void clear() {
        groups_.clear();
        runs_ = 0;
    }
    std::uint64_t runs() const { return runs_; }
    std::string text() const;

private:
    /// Welford's running mean and variance.
    struct Mean {
        double count = 0;
        double mean = 0;
        double squares = 0;

        void add(double value);
        std::string with_error(int decimals) const;
    };
    struct Group {
        Mean density;
        Mean settled_at;
    };

    const SweepRequest& request_;
    std::vector<Group> groups_;
    std::uint64_t runs_ = 0;
};

}  // namespace life_hpc::cli
