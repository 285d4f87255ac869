#pragma once

#include <mutex>
#include <optional>

#include "engine/algorithms/tiles/schedule.hpp"

namespace life_hpc::detail {

/// The columns that a thread is working through. One with nothing left to do may take half of those that it
/// has not reached, at the price of one more margin. So a slow core holds nobody up, and even ones pay
/// nothing.
class Claim {
public:
    void take(const StripPart& part) {
        const std::lock_guard lock(mutex_);
        part_ = part;
        reached_ = tile_side;
    }

    /// Secures so many columns, and returns the part's present width.
    std::int64_t reach(std::int64_t columns) {
        const std::lock_guard lock(mutex_);
        reached_ = columns;
        return part_.width;
    }

    /// What split() would give, in columns times sheets.
    std::int64_t on_offer() {
        const std::lock_guard lock(mutex_);
        return spare_columns() == 0 ? 0 : spare_columns() * part_.strip->sheets;
    }

    std::optional<StripPart> split() {
        const std::lock_guard lock(mutex_);
        const std::int64_t columns = spare_columns();
        if (columns == 0) return std::nullopt;
        part_.width -= columns;
        return StripPart{part_.strip, part_.x + part_.width, columns};
    }

private:
    std::int64_t spare_columns() const {
        const std::int64_t columns =
            part_.width - divide_up(reached_ + part_.width, 2 * tile_side) * tile_side;
        return columns < tile_side ? 0 : columns;
    }

    std::mutex mutex_;
    StripPart part_;
    std::int64_t reached_ = 0;
};

}  // namespace life_hpc::detail
