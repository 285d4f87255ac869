#pragma once

#include "engine/analysis/objects/counts.hpp"
#include "life_hpc/sweep.hpp"

namespace life_hpc::detail {

/// The generations of a sweep's `sampling`, with the first and the last. Throws InputError for too many.
std::vector<std::uint64_t> sampled_generations(const Sweep& sweep);

/// A sweep's populations and objects, added up over the seeds. The sums are of whole numbers, so they are the
/// same however often it is resumed.
class SweepSums {
public:
    /// The sweep must outlive this.
    explicit SweepSums(const Sweep& sweep);

    std::uint64_t runs() const { return runs_; }
    /// In their order.
    void add(std::span<const SweepRow> rows);
    std::vector<Ensemble> ensembles() const;
    std::string curves_csv() const;
    std::string censuses_csv() const;

    /// As lines of text, from which restore() takes them back. That returns false for a line that is not one.
    std::string saved() const;
    bool restore(std::uint64_t runs, std::span<const std::string> lines);

private:
    struct Moments {
        __uint128_t sum = 0;
        __uint128_t squares = 0;
    };
    struct Group {
        std::vector<Moments> populations;
        ObjectCounts objects{};
    };

    void make_groups(std::uint64_t runs);

    const Sweep& sweep_;
    std::uint64_t seeds_;
    std::vector<std::uint64_t> generations_;
    std::uint64_t runs_ = 0;
    std::vector<Group> groups_;
};

}  // namespace life_hpc::detail
