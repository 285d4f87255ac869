#pragma once

#include "engine/analysis/objects/catalogue.hpp"

namespace life_hpc::detail {

/// The census of what most soups leave: small still lifes and oscillators of period 2 that need no neighbour.
/// It is Ash's, at a fraction of the cost. For one thread.
class CalmAsh {
public:
    CalmAsh(BitmapStepper& stepper, Catalogue& catalogue) : stepper_(stepper), catalogue_(catalogue) {}

    /// Of a plane that alternates between these two, which have one box. False if it holds anything else.
    bool take_apart(const Bitmap& now, const Bitmap& next);
    /// What that has found.
    const std::vector<const Verdict*>& verdicts() const { return verdicts_; }

private:
    /// Cells that touch in either generation: 8 x 8 bits of each, a byte for a row.
    using Island = std::array<Word, 2>;
    struct Hash {
        std::size_t operator()(const Island& island) const { return island[0] + 3 * island[1]; }
    };

    /// By the number of its first cell in reading order.
    bool take_island(std::int64_t first_cell);
    /// Null unless it does the same alone.
    std::shared_ptr<const Verdict> work_out(const Island& island);

    BitmapStepper& stepper_;
    Catalogue& catalogue_;
    std::array<std::vector<Word>, 2> phases_;  // row by row, with a margin
    std::int64_t row_words_ = 0;
    std::unordered_map<Island, std::shared_ptr<const Verdict>, Hash> known_;
    std::vector<const Verdict*> verdicts_;
};

}  // namespace life_hpc::detail
