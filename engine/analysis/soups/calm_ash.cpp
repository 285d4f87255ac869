#include "engine/analysis/soups/calm_ash.hpp"

#include <cstring>

#include "engine/base/tuning.hpp"

namespace life_hpc::detail {
namespace {

constexpr int island_side = 8;
constexpr Word left_edge = 0x0101010101010101;
constexpr Word island_rim = left_edge | left_edge << 7 | Word{0xff} << 56;  // nothing is above the top

/// The cells that the seed touches, or that those do, as far as they keep off the rim.
Word flood_island(Word seed, Word cells) {
    for (Word before = 0; seed != before && (seed & island_rim) == 0;) {
        before = seed;
        seed |= seed << 1 | seed >> 1;
        seed = (seed | seed << island_side | seed >> island_side) & cells;
    }
    return seed;
}

Bitmap bitmap_of_island(Word cells) {
    Bitmap bitmap({0, 0, island_side, island_side});
    for (int y = 0; y < island_side; ++y) bitmap.column(0)[y] = cells >> island_side * y & 0xff;
    return bitmap.trimmed();
}

}  // namespace

bool CalmAsh::take_apart(const Bitmap& now, const Bitmap& next) {
    verdicts_.clear();
    if (known_.size() > tuning::remembered_bitmaps) known_.clear();
    const Rect& box = now.box();
    const std::int64_t columns = divide_up(box.width, 64);
    row_words_ = columns + 1;
    for (const int phase : {0, 1}) {
        phases_[phase].assign((box.height + island_side) * row_words_ + 1, 0);
        for (std::int64_t column = 0; column < columns; ++column) {
            const Word* const rows = (phase == 0 ? now : next).column(column);
            for (std::int64_t y = 0; y < box.height; ++y)
                phases_[phase][y * row_words_ + 1 + column] = rows[y];
        }
    }
    for (std::int64_t i = 0; i < box.height * row_words_; ++i) {
        while (const Word cells = phases_[0][i] | phases_[1][i]) {
            if (!take_island(64 * i + std::countr_zero(cells))) return false;
        }
    }
    return true;
}

bool CalmAsh::take_island(std::int64_t first_cell) {
    static_assert(std::endian::native == std::endian::little);
    for (const int columns_before : {3, 1, 6}) {
        const std::int64_t corner = first_cell - columns_before;
        const auto for_each_row = [&](int phase, const auto& visit) {
            auto* bytes = reinterpret_cast<char*>(phases_[phase].data()) + corner / 8;
            for (int y = 0; y < island_side; ++y)
                visit(bytes + y * row_words_ * sizeof(Word), island_side * y);
        };
        Island island{};
        for (const int phase : {0, 1}) {
            for_each_row(phase, [&](const char* place, int shift) {
                std::uint16_t row = 0;
                std::memcpy(&row, place, sizeof row);
                island[phase] |= Word{static_cast<std::uint8_t>(row >> corner % 8)} << shift;
            });
        }
        const Word own = flood_island(Word{1} << columns_before, island[0] | island[1]);
        if ((own & island_rim) != 0) continue;
        for (const int phase : {0, 1}) {
            island[phase] &= own;
            for_each_row(phase, [&](char* place, int shift) {
                std::uint16_t row = 0;
                std::memcpy(&row, place, sizeof row);
                row &= ~((own >> shift & 0xff) << corner % 8);
                std::memcpy(place, &row, sizeof row);
            });
        }
        const auto [entry, is_new] = known_.try_emplace(island);
        if (is_new) entry->second = work_out(island);
        verdicts_.push_back(entry->second.get());
        return entry->second != nullptr;
    }
    return false;
}

std::shared_ptr<const Verdict> CalmAsh::work_out(const Island& island) {
    const Bitmap cells = bitmap_of_island(island[0]);
    if (cells.empty()) return nullptr;
    Bitmap next = cells;
    stepper_.follow(next, 0);
    auto verdict = catalogue_.judge(cells, 2, everywhere);
    return verdict->calm() && next == bitmap_of_island(island[1]) ? verdict : nullptr;
}

}  // namespace life_hpc::detail
