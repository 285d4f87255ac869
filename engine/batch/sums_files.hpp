#pragma once

#include "engine/batch/sweep_sums.hpp"
#include "engine/io/files/journal.hpp"

namespace life_hpc::detail {

/// A sweep's statistics and census, of which it must have one. Their sums so far are in a journal beside the
/// first.
class SumsFiles {
public:
    /// Both must outlive this. Throws InputError.
    SumsFiles(const SweepFiles& files, const Sweep& sweep, EarlierWork earlier_work);

    std::uint64_t runs() const { return sums_.runs(); }
    /// By an earlier process.
    bool was_begun() const { return !journal_.empty(); }
    const std::filesystem::path& partial() const { return journal_.partial(); }
    bool due() const { return journal_.due(); }
    void add(std::span<const SweepRow> rows) { sums_.add(rows); }
    void save() { journal_.add(runs(), sums_.saved()); }
    void publish();

private:
    const SweepFiles& files_;
    const Sweep& sweep_;
    Journal journal_;
    SweepSums sums_;
};

}  // namespace life_hpc::detail
