#include "engine/batch/sums_files.hpp"

#include "engine/base/format.hpp"
#include "engine/batch/sweep.hpp"
#include "engine/io/files/atomic_file.hpp"

namespace life_hpc::detail {
namespace {

/// The rows of the runs tell the rest.
std::string settings_of(const Sweep& sweep) {
    const std::string every = !sweep.sampling               ? "none"
                              : sweep.sampling->logarithmic ? "log"
                                                            : std::to_string(sweep.sampling->every);
    return fmt::format("{} seeds, stats every {}, {}census", count_seeds(sweep), every,
                       sweep.census ? "" : "no ");
}

std::string curves_of(std::span<const Ensemble> ensembles, Boundary boundary) {
    std::string text =
        "width,height,rule,boundary,initial_density,generation,runs,mean_density,standard_error\n";
    for (const Ensemble& one : ensembles) {
        const std::string rule = one.rule.to_string();
        for (const MeanDensity& point : one.curve) {
            text += fmt::format("{},{},{},{},{},{},{},{},{}\n", one.size.width, one.size.height, rule,
                                to_string(boundary), one.density, point.generation, one.runs, point.mean,
                                one.runs > 1 ? fmt::format("{}", point.standard_error) : "");
        }
    }
    return text;
}

std::string censuses_of(std::span<const Ensemble> ensembles) {
    std::string text = "width,height,rule,initial_density,apgcode,name,count\n";
    for (const Ensemble& one : ensembles) {
        const std::string rule = one.rule.to_string();
        for (const CensusRow& row : one.census) {
            text += fmt::format("{},{},{},{},{},{},{}\n", one.size.width, one.size.height, rule, one.density,
                                row.apgcode, row.name, row.count);
        }
    }
    return text;
}

}  // namespace

SumsFiles::SumsFiles(const SweepFiles& files, const Sweep& sweep, EarlierWork earlier_work)
    : files_(files),
      sweep_(sweep),
      journal_(files.stats ? *files.stats : *files.census, "sweep", settings_of(sweep)),
      sums_(sweep) {
    if (earlier_work != EarlierWork::resume) {
        journal_.start(earlier_work == EarlierWork::overwrite);
    } else if (const Journal::Entry entry = journal_.resume(); !sums_.restore(entry.done, entry.lines)) {
        journal_.refuse_line(fmt::format("the sums of {} runs", entry.done));
    }
}

void SumsFiles::publish() {
    const std::vector<Ensemble> ensembles = sums_.ensembles();
    if (files_.stats && files_.census) write_whole(*files_.census, censuses_of(ensembles));
    journal_.publish(files_.stats ? curves_of(ensembles, sweep_.boundary) : censuses_of(ensembles));
}

}  // namespace life_hpc::detail
